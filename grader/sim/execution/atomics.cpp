// A warp's read-modify-write of memory. Its operands: the result, two sources and the address.
#include <cstring>

#include "sim/execution/memory_access.hpp"
#include "sim/execution/undefined_flow.hpp"
#include "sim/execution/warp.hpp"

namespace workbook::sim {
namespace {

void follow_undefined_update(Checks& checks, UndefinedRegisters& registers, const Issuer& by,
                             Place place) {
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

void Warp::update(const Instruction& instruction, LaneMask lanes) {
  const Issuer by = issuer(instruction);
  const auto& form = instruction.as<AtomicForm>();
  const std::uint32_t bytes = form.memory.element_bytes;
  const Operand result = instruction.operand(0), first = instruction.operand(1),
                second = instruction.operand(2);
  UndefinedRegisters& undefined = state_.frame().undefined;
  const auto serve = [&](const Footprint& footprint) {
    Region& region = *footprint.region;
    const AtomicFunction function =
        region.array.space == MemorySpace::shared ? form.in_shared : form.in_global;
    const std::uint64_t mask = low_bits(8 * bytes);
    for (const std::uint32_t lane : EachLane{footprint.lanes}) {
      const std::uint32_t offset = footprint.offsets[lane];
      if (!region.defined.all_defined() || undefined.any()) {
        follow_undefined_update(checks_, undefined, by, {region, offset, lane});
      }
      std::uint64_t old = 0;
      std::memcpy(&old, region.data + offset, bytes);
      const std::uint64_t value =
          function(old, read(first, lane) & mask, read(second, lane) & mask);
      std::memcpy(region.data + offset, &value, bytes);
      set_lane_value(state_.registers, result, lane, old);
      if (form.memory.observes) state_.polling.saw(old ^ std::uint64_t{offset} << 32);
    }
    if (region.array.space == MemorySpace::global) state_.launch.had_effect = true;
    return LaneMask{0};
  };
  const LaneMask bad =
      access_memory(checks_, by, form.memory, addresses_of(state_, instruction), lanes, serve);
  // A bad access gives what it expects, so that a compare-and-swap loop ends.
  for (const std::uint32_t lane : EachLane{bad}) {
    set_lane_value(state_.registers, result, lane, form.exchanges ? 0 : read(first, lane));
  }
  undefined.clear(result, bad);
}

}  // namespace workbook::sim
