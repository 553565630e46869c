// What the driver does for a warp: printing, the heap and the clock.
#include <algorithm>
#include <cstring>

#include "sim/execution/memory_access.hpp"
#include "sim/execution/undefined_flow.hpp"
#include "sim/execution/warp.hpp"

namespace workbook::sim {

std::uint64_t Warp::argument(const Instruction& call, std::size_t index, std::uint32_t lane) const {
  const Region& parameters = frame().parameters();
  const ParameterSpan span = call.as<CallForm>().arguments[index];
  std::uint64_t value = 0;
  std::memcpy(&value, parameters.data + lane * parameters.array.bytes + span.offset, span.bytes);
  return value;
}

void Warp::set_result(const Instruction& call, std::uint32_t lane, std::uint64_t value) {
  Region& parameters = frame().parameters();
  for (const ParameterSpan span : call.as<CallForm>().results) {
    const std::uint64_t offset = lane * parameters.array.bytes + span.offset;
    std::memcpy(parameters.data + offset, &value, span.bytes);
    parameters.defined.set(offset, span.bytes, kDefined);
  }
}

bool Warp::is_readable(std::uint64_t address, std::uint32_t bytes) const {
  const Pointee pointee = pointee_of(state_.block, &frame(), AddressSpace::generic, address);
  return pointee.region != nullptr &&
         address + bytes - pointee.start <= pointee.region->array.bytes;
}

std::optional<std::uint64_t> Warp::load_to_print(const Instruction& call, std::uint32_t lane,
                                                 std::uint64_t address, std::uint8_t bytes) {
  const Issuer by = issuer(call);
  PerLane<std::uint64_t> addresses;
  addresses[lane] = address;
  const std::vector<Footprint> footprints = find_footprints(
      checks_, by, {.element_bytes = bytes}, {addresses.data(), true}, lane_bit(lane));
  if (footprints.empty()) return std::nullopt;
  const Place place{*footprints[0].region, footprints[0].offsets[lane], lane};
  if (const UndefinedBits undefined = load_undefined(by, place, bytes)) {
    checks_.announce(
        event::UndefinedUsed{by, lane, undefined.origin, event::UndefinedUsed::Use::printed});
  }
  return place.region.word_at(place.offset, bytes);
}

void Warp::print(const Instruction& call, std::uint32_t lane, std::string_view text) {
  std::string& printed = state_.launch.printed;
  printed += text.substr(0, kMaxPrintedBytes - printed.size());
  checks_.announce(event::Printed{issuer(call), lane_bit(lane)});
}

DevicePointer Warp::allocate(std::uint64_t bytes) {
  state_.launch.note_unrepeatable();
  GlobalMemory& memory = launch().device.memory;
  const std::uint64_t limit = launch().request.heap_bytes;
  if (bytes > limit || memory.heap_bytes() > limit - bytes) return 0;
  const Region* block =
      memory.allocate({"malloc's block", MemorySpace::global, 0, bytes}, Region::Kind::heap_block);
  return block != nullptr ? block->array.address : 0;
}

void Warp::release(const Instruction& call, std::uint32_t lane, DevicePointer pointer) {
  GlobalMemory& memory = launch().device.memory;
  Region* block = memory.find(pointer);
  const bool from_malloc = block != nullptr && block->kind == Region::Kind::heap_block &&
                           block->array.address == pointer;
  if (from_malloc && !block->freed) {
    state_.launch.note_unrepeatable();
    checks_.get<Races>().log_to(nullptr);  // The log would outlive the block.
    memory.release(*block);
    state_.launch.recent_regions = {};
  } else if (pointer != 0) {
    checks_.announce(event::BadFree{issuer(call), lane, from_malloc});
  }
}

std::uint64_t Warp::pass_time(std::uint64_t cycles) {
  state_.launch.note_unrepeatable();
  launch().device.clock += cycles;
  return launch().clock();
}

void Warp::sleep(std::uint64_t cycles) {
  pass_time(cycles);
  state_.polling.saw(0);
}

std::uint64_t Warp::launch_number() {
  state_.launch.note_unrepeatable();
  return launch().device.launches;
}

}  // namespace workbook::sim
