// The functions that the driver gives device code: printf, assert, malloc and free.
#include <fmt/core.h>

#include <cstring>

#include "sim/checks/bad_access.hpp"
#include "sim/checks/unwritten.hpp"
#include "sim/instructions/families.hpp"
#include "sim/instructions/print_format.hpp"
#include "sim/memory/footprint.hpp"

namespace workbook::sim {
namespace {

constexpr std::size_t kMaxStringBytes = 1 << 16;
// Formatting takes as long as this many instructions, and so an endless loop that prints ends soon.
constexpr std::uint64_t kInstructionsPerPrint = 8;

/// One lane's call.
class LibraryCall {
 public:
  LibraryCall(Warp& warp, const Instruction& instruction, std::uint32_t lane)
      : warp_(warp),
        instruction_(instruction),
        lane_(lane),
        call_(warp.frame().function.calls[instruction.target]),
        parameters_(warp.frame().parameters()) {}

  std::uint64_t argument(std::size_t index) const {
    std::uint64_t value = 0;
    std::memcpy(&value, parameters_.data + offset_of(call_.arguments[index]),
                call_.arguments[index].bytes);
    return value;
  }

  void set_result(std::uint64_t value) const {
    for (const ParameterSpan span : call_.results) {
      std::memcpy(parameters_.data + offset_of(span), &value, span.bytes);
      parameters_.marks.set(offset_of(span), span.bytes, kWritten);
    }
  }

  /// For printing. Nothing, and a finding, if the address is bad.
  std::optional<std::uint64_t> load(std::uint64_t address, std::uint8_t bytes) const {
    Instruction access{.line = instruction_.line, .memory = {.element_bytes = bytes}};
    const Target target = target_of(warp_, AddressSpace::generic, address);
    BadAccesses bad(warp_, access);
    if (bad.check(lane_, address, target.region,
                  static_cast<std::int64_t>(address - target.start))) {
      bad.report();
      return std::nullopt;
    }
    Region& region = *target.region;
    const std::uint32_t offset =
        address - target.start +
        (region.array.space == MemorySpace::local ? lane_ * region.array.bytes : 0);
    if (const UnwrittenBits unwritten = load_marks(warp_, access, {region, offset, lane_}, bytes)) {
      report_unwritten(warp_, instruction_, lane_, unwritten.mark, "and it is printed",
                       Severity::note);
    }
    std::uint64_t value = 0;
    std::memcpy(&value, region.data + offset, bytes);
    return value;
  }

  std::string string_at(std::uint64_t address) const {
    if (address == 0) return "(null)";
    std::string text;
    while (text.size() < kMaxStringBytes) {
      const auto character = static_cast<char>(load(address + text.size(), 1).value_or(0));
      if (character == '\0') break;
      text += character;
    }
    warp_.run.executed += text.size() / kInstructionsPerPrint;
    return text;
  }

 private:
  std::uint64_t offset_of(ParameterSpan span) const {
    return lane_ * parameters_.array.bytes + span.offset;
  }

  Warp& warp_;
  const Instruction& instruction_;
  std::uint32_t lane_;
  const Call& call_;
  Region& parameters_;
};

bool device_printf(Warp& warp, const Instruction& instruction, LaneMask lanes) {
  LaunchRun& run = warp.run;
  for (const std::uint32_t lane : EachLane{lanes}) {
    const LibraryCall call(warp, instruction, lane);
    std::uint64_t next = call.argument(1), count = 0;
    const auto next_argument = [&](std::uint32_t bytes) {
      ++count;
      next = (next + bytes - 1) / bytes * bytes + bytes;
      // A format that asks for more than it was given prints leftovers on a GPU, and does no harm.
      const Target target = target_of(warp, AddressSpace::generic, next - bytes);
      if (target.region == nullptr || next - target.start > target.region->array.bytes)
        return std::uint64_t{0};
      return call.load(next - bytes, bytes).value_or(0);
    };
    if (run.printed.size() < kMaxPrintedBytes) {
      run.printed +=
          format_print(call.string_at(call.argument(0)),
                       {next_argument, [&](std::uint64_t at) { return call.string_at(at); }});
      run.printed.resize(std::min(run.printed.size(), kMaxPrintedBytes));
    }
    call.set_result(count);
    ++run.counters_of(instruction).device_prints;
    run.executed += kInstructionsPerPrint;
  }
  return true;
}

bool device_assert_fail(Warp& warp, const Instruction& instruction, LaneMask lanes) {
  std::string condition;
  for (const std::uint32_t lane : EachLane{lanes}) {
    const LibraryCall call(warp, instruction, lane);
    const auto [block, thread] = warp.run.position_of(warp, lane);
    condition = call.string_at(call.argument(0));
    warp.run.assertion_text += fmt::format(
        "{}:{}: {}: block: [{},{},{}], thread: [{},{},{}] Assertion `{}` failed.\n",
        call.string_at(call.argument(1)), call.argument(2), call.string_at(call.argument(3)),
        block.x, block.y, block.z, thread.x, thread.y, thread.z, condition);
  }
  warp.run.stop(LaunchStatus::assertion_failed, FindingKind::crash, warp, instruction,
                fmt::format("the assertion `{}` fails", condition));
}

bool device_malloc(Warp& warp, const Instruction& instruction, LaneMask lanes) {
  GlobalMemory& memory = warp.run.machine.memory;
  warp.run.machine.launch_had_effect = true;
  const std::uint64_t limit = warp.run.launch.heap_bytes;
  for (const std::uint32_t lane : EachLane{lanes}) {
    const LibraryCall call(warp, instruction, lane);
    const std::uint64_t bytes = call.argument(0);
    const Region* block = bytes <= limit && memory.heap_bytes() <= limit - bytes
                              ? memory.allocate({"malloc's block", MemorySpace::global, 0, bytes},
                                                Region::Kind::heap_block)
                              : nullptr;
    call.set_result(block != nullptr ? block->array.address : 0);
  }
  return true;
}

bool device_free(Warp& warp, const Instruction& instruction, LaneMask lanes) {
  GlobalMemory& memory = warp.run.machine.memory;
  for (const std::uint32_t lane : EachLane{lanes}) {
    const DevicePointer pointer = LibraryCall(warp, instruction, lane).argument(0);
    Region* block = memory.find(pointer);
    const bool from_malloc = block != nullptr && block->kind == Region::Kind::heap_block &&
                             block->array.address == pointer;
    if (from_malloc && !block->freed) {
      memory.release(*block);
      warp.run.machine.launch_had_effect = true;
    } else if (pointer != 0) {
      warp.run.findings.add(
          {FindingKind::invalid_pointer, warp.site_of(instruction)}, warp, lane_bit(lane),
          [&](Finding& finding) {
            finding.message = from_malloc
                                  ? "free of a block that has been freed already"
                                  : "free of a pointer that malloc in device code did not return";
          });
    }
  }
  return true;
}

struct LibraryFunction {
  std::string_view symbol;
  std::size_t arguments;
  Step step;
};

constexpr LibraryFunction kLibrary[] = {
    {"vprintf", 2, device_printf}, {"__assertfail", 5, device_assert_fail},
    {"malloc", 1, device_malloc},  {"__nv_aligned_device_malloc", 2, device_malloc},
    {"free", 1, device_free},
};

}  // namespace

Step library_function(const std::string& symbol, const Call& call) {
  const auto is_large = [](ParameterSpan span) { return span.bytes > sizeof(std::uint64_t); };
  if (std::any_of(call.arguments.begin(), call.arguments.end(), is_large) ||
      std::any_of(call.results.begin(), call.results.end(), is_large)) {
    return nullptr;
  }
  for (const LibraryFunction& function : kLibrary) {
    if (function.symbol == symbol && function.arguments == call.arguments.size())
      return function.step;
  }
  return nullptr;
}

}  // namespace workbook::sim
