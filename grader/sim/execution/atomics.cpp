// A warp's read-modify-write of memory. Its operands: the result, two sources and the address.
#include <algorithm>
#include <cstring>

#include "sim/base/vectorised.hpp"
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

void Warp::reduce(const AtomicOperation& operation, const Footprint& footprint, Operand operand) {
  const std::uint32_t order = launch().warp_policy.lane_order;
  alignas(64) PerLane<std::uint64_t> operands;
  PerLane<std::uint32_t> offsets;
  AtomicUpdates updates{footprint.offsets, operands};
  if (footprint.lanes == kAllLanes && order == 0 && !operand.wide) {
    std::copy_n(state_.registers.words(operand), kWarpSize, operands.begin());
  } else {
    std::size_t count = 0;
    for_each_lane_in_order(footprint.lanes, order, [&](std::uint32_t lane) {
      offsets[count] = footprint.offsets[lane];
      operands[count++] = read(operand, lane);
    });
    updates = {{offsets.data(), count}, {operands.data(), count}};
  }
  const Region& region = *footprint.region;
  const bool is_global = region.array.space == MemorySpace::global;
  if (is_global && launch().speculation != nullptr) {
    launch().speculation->reduce_in_turn(region.data, operation, updates);
    state_.block.note_change(region);
  } else if (operation.reduce(region.data, updates)) {
    state_.launch.changed_memory |= is_global;
    state_.block.note_change(region);
  }
}

template <typename T>
[[gnu::flatten]] bool Warp::update_as(const Instruction& instruction, LaneMask lanes) {
  const Issuer by = issuer(instruction);
  const auto& form = instruction.as<AtomicForm>();
  const Operand result = instruction.operand(0), first = instruction.operand(1),
                second = instruction.operand(2);
  UndefinedRegisters& undefined = state_.frame().undefined;
  const auto serve = [&](const Footprint& footprint) {
    Region& region = *footprint.region;
    const bool is_global = region.array.space == MemorySpace::global;
    const AtomicOperation& operation =
        *(region.array.space == MemorySpace::shared ? form.in_shared : form.in_global);
    if (is_global) prepare_write(launch(), footprint, sizeof(T));
    const bool is_defined = is_all_defined<T>(footprint, 0) &&
                            ((undefined.lanes(first) | undefined.lanes(second)) & lanes) == 0;
    if (is_defined && !form.memory.observes && operation.reduce != nullptr) {
      undefined.clear(result, footprint.lanes);
      reduce(operation, footprint, first);
      return LaneMask{0};
    }
    if (is_global && launch().speculation != nullptr) launch().speculation->await_turn();
    if (form.memory.observes) note_polls(by, form.memory, footprint);
    LaneMask unchanged = 0;
    for_each_lane_in_order(
        footprint.lanes, launch().warp_policy.lane_order, [&](std::uint32_t lane) {
          const std::uint32_t offset = footprint.offsets[lane];
          if (!is_defined) follow_undefined_update(checks_, undefined, by, {region, offset, lane});
          const T old = read_element<T>(region.data, offset);
          const auto value = static_cast<T>(operation.combine(
              old, static_cast<T>(read(first, lane)), static_cast<T>(read(second, lane))));
          std::memcpy(region.data + offset, &value, sizeof value);
          set_lane_value(state_.registers, result, lane, old);
          if (value == old) unchanged |= lane_bit(lane);
        });
    if (is_defined) undefined.clear(result, footprint.lanes);
    if (form.compares)
      state_.polling.retried =
          form.memory.use.polls && unchanged == footprint.lanes ? &instruction : nullptr;
    if (unchanged != footprint.lanes) state_.block.note_change(region);
    if (is_global && (unchanged != footprint.lanes || !is_defined)) {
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

bool Warp::update_word(Warp& warp, const Instruction& instruction, LaneMask lanes) {
  return warp.update_as<std::uint32_t>(instruction, lanes);
}

bool Warp::update(const Instruction& instruction, LaneMask lanes) {
  const MemoryForm& form = instruction.as<AtomicForm>().memory;
  if (parts_before(form) || gives_way_before(instruction, form)) return false;
  switch (form.element_bytes) {
    case sizeof(std::uint16_t):
      return update_as<std::uint16_t>(instruction, lanes);
    case sizeof(std::uint32_t):
      return vectorised<update_word>(launch().device.fast_paths)(*this, instruction, lanes);
    default:
      return update_as<std::uint64_t>(instruction, lanes);
  }
}

}  // namespace workbook::sim
