// The functions that the driver gives device code: printf, assert, malloc and free.
#include <fmt/core.h>

#include <algorithm>

#include "sim/execution/warp.hpp"
#include "sim/instructions/families.hpp"
#include "sim/instructions/print_format.hpp"

namespace workbook::sim {
namespace {

constexpr std::size_t kMaxStringBytes = 1 << 16;
// Formatting takes as long as this many instructions, and so an endless loop that prints ends soon.
constexpr std::uint64_t kInstructionsPerPrint = 8;

std::string string_at(Warp& warp, const Instruction& call, std::uint32_t lane,
                      std::uint64_t address) {
  if (address == 0) return "(null)";
  std::string text;
  while (text.size() < kMaxStringBytes) {
    const auto character =
        static_cast<char>(warp.load_to_print(call, lane, address + text.size(), 1).value_or(0));
    if (character == '\0') break;
    text += character;
  }
  warp.spend(text.size() / kInstructionsPerPrint);
  return text;
}

bool device_printf(Warp& warp, const Instruction& call, LaneMask lanes) {
  for (const std::uint32_t lane : EachLane{lanes}) {
    std::uint64_t next = warp.argument(call, 1, lane), count = 0;
    const auto next_argument = [&](std::uint32_t bytes) {
      ++count;
      const std::uint64_t address = (next + bytes - 1) / bytes * bytes;
      next = address + bytes;
      // A format that asks for more than it was given prints leftovers on a GPU, and does no harm.
      if (!warp.is_readable(address, bytes)) return std::uint64_t{0};
      return warp.load_to_print(call, lane, address, bytes).value_or(0);
    };
    const auto string = [&](std::uint64_t address) { return string_at(warp, call, lane, address); };
    const bool has_room = warp.launch().printed.size() < kMaxPrintedBytes;
    warp.print(call, lane,
               has_room
                   ? format_print(string(warp.argument(call, 0, lane)), {next_argument, string})
                   : "");
    warp.set_result(call, lane, count);
    warp.spend(kInstructionsPerPrint);
  }
  return true;
}

bool device_assert_fail(Warp& warp, const Instruction& call, LaneMask lanes) {
  std::string condition;
  for (const std::uint32_t lane : EachLane{lanes}) {
    const auto string = [&](std::size_t index) {
      return string_at(warp, call, lane, warp.argument(call, index, lane));
    };
    const auto [block, thread] = warp.block().position_of(warp.state().first_thread() + lane);
    condition = string(0);
    warp.print_assertion(
        fmt::format("{}:{}: {}: block: [{},{},{}], thread: [{},{},{}] Assertion `{}` failed.\n",
                    string(1), warp.argument(call, 2, lane), string(3), block.x, block.y, block.z,
                    thread.x, thread.y, thread.z, condition));
  }
  warp.stop(LaunchStatus::assertion_failed, call,
            {FindingKind::crash, fmt::format("the assertion `{}` fails", condition)});
}

bool device_malloc(Warp& warp, const Instruction& call, LaneMask lanes) {
  for (const std::uint32_t lane : EachLane{lanes}) {
    warp.set_result(call, lane, warp.allocate(warp.argument(call, 0, lane)));
  }
  return true;
}

bool device_free(Warp& warp, const Instruction& call, LaneMask lanes) {
  for (const std::uint32_t lane : EachLane{lanes})
    warp.release(call, lane, warp.argument(call, 0, lane));
  return true;
}

struct LibraryFunction {
  std::string_view symbol;
  std::size_t arguments;
  Handler handler;
};

constexpr LibraryFunction kLibrary[] = {
    {"vprintf", 2, device_printf}, {"__assertfail", 5, device_assert_fail},
    {"malloc", 1, device_malloc},  {"__nv_aligned_device_malloc", 2, device_malloc},
    {"free", 1, device_free},
};

}  // namespace

Handler library_function(const std::string& symbol, const CallForm& call) {
  const auto is_large = [](ParameterSpan span) { return span.bytes > sizeof(std::uint64_t); };
  if (std::any_of(call.arguments.begin(), call.arguments.end(), is_large) ||
      std::any_of(call.results.begin(), call.results.end(), is_large)) {
    return nullptr;
  }
  for (const LibraryFunction& function : kLibrary) {
    if (function.symbol == symbol && function.arguments == call.arguments.size())
      return function.handler;
  }
  return nullptr;
}

}  // namespace workbook::sim
