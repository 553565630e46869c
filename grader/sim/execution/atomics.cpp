// A warp's read-modify-write of memory. Its operands: the result, two sources and the address.
#include <cstring>

#include "sim/execution/memory_access.hpp"
#include "sim/execution/undefined_flow.hpp"
#include "sim/execution/warp.hpp"
#include "sim/memory/gather.hpp"

namespace workbook::sim {
namespace {

[[gnu::noinline]] void follow_undefined_update(Checks& checks, UndefinedRegisters& registers,
                                               const Issuer& by, Place place) {
  const auto& form = by.instruction.as<AtomicForm>();
  const std::uint32_t bytes = form.memory.element_bytes;
  const UndefinedBits old = load_undefined(by, place, bytes);
  UndefinedBits stored = registers.at(by.instruction.operand(1), place.lane, 8 * bytes);
  if (!form.exchanges) {
    if (!stored) stored = registers.at(by.instruction.operand(2), place.lane, 8 * bytes);
    if (old) stored = old;
    if (stored) stored = {UINT64_MAX, as_computed(stored.origin)};
  }
  store_undefined(checks, by, place, bytes, stored);
  const bool announced = !form.exchanges && place.region.array.space == MemorySpace::global;
  registers.set(by.instruction.operand(0), lane_bit(place.lane), announced ? UndefinedBits{} : old);
}

}  // namespace

template <typename T>
[[gnu::flatten]] bool Warp::update_as(const Instruction& instruction, LaneMask lanes) {
  const Issuer by = issuer(instruction);
  const auto& form = instruction.as<AtomicForm>();
  const Operand result = instruction.operand(0), first = instruction.operand(1),
                second = instruction.operand(2);
  UndefinedRegisters& undefined = state_.frame().undefined;
  const auto serve = [&](const Footprint& footprint) {
    Region& region = *footprint.region;
    const AtomicFunction function =
        region.array.space == MemorySpace::shared ? form.in_shared : form.in_global;
    const bool is_defined = is_all_defined<T>(footprint, 0) &&
                            ((undefined.lanes(first) | undefined.lanes(second)) & lanes) == 0;
    if (Speculation* speculation = launch().speculation;
        speculation != nullptr && region.array.space == MemorySpace::global) {
      const bool can_wait = is_defined && !form.memory.observes && !form.compares;
      // Whether it does wait is luck, which must not show.
      if (can_wait) state_.block.note_change(region);
      if (can_wait && speculation->defer(footprint, sizeof(T), function, state_.registers, first)) {
        undefined.clear(result, footprint.lanes);
        return LaneMask{0};
      }
      speculation->await_turn();
    }
    if (form.memory.observes) note_polls(by, form.memory, footprint);
    LaneMask unchanged = 0;
    for_each_lane_in_order(
        footprint.lanes, launch().warp_policy.lane_order, [&](std::uint32_t lane) {
          const std::uint32_t offset = footprint.offsets[lane];
          if (!is_defined) follow_undefined_update(checks_, undefined, by, {region, offset, lane});
          const T old = read_element<T>(region.data, offset);
          const auto value = static_cast<T>(
              function(old, static_cast<T>(read(first, lane)), static_cast<T>(read(second, lane))));
          std::memcpy(region.data + offset, &value, sizeof value);
          set_lane_value(state_.registers, result, lane, old);
          if (value == old) unchanged |= lane_bit(lane);
        });
    if (is_defined) undefined.clear(result, footprint.lanes);
    if (form.compares)
      state_.polling.retries = form.memory.use.polls && unchanged == footprint.lanes;
    if (unchanged != footprint.lanes) state_.block.note_change(region);
    if (region.array.space == MemorySpace::global && (unchanged != footprint.lanes || !is_defined)) {
      state_.launch.changed_memory = true;
    }
    return unchanged;
  };
  const LaneMask bad =
      access_memory(checks_, by, form.memory,
                    addresses_of(state_, instruction.operand(3), form.memory), lanes, serve);
  // A bad access gives what it expects, so that a compare-and-swap loop ends.
  for (const std::uint32_t lane : EachLane{bad}) {
    set_lane_value(state_.registers, result, lane, form.exchanges ? 0 : read(first, lane));
  }
  undefined.clear(result, bad);
  return goes_on_after(form.memory);
}

bool Warp::update(const Instruction& instruction, LaneMask lanes) {
  const MemoryForm& form = instruction.as<AtomicForm>().memory;
  if (parts_before(form)) return false;
  switch (form.element_bytes) {
    case sizeof(std::uint16_t):
      return update_as<std::uint16_t>(instruction, lanes);
    case sizeof(std::uint32_t):
      return update_as<std::uint32_t>(instruction, lanes);
    default:
      return update_as<std::uint64_t>(instruction, lanes);
  }
}

}  // namespace workbook::sim
