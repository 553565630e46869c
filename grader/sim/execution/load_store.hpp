// A warp's loads and stores. They are templates, so that each type gets its own vector code.
#pragma once

#include "sim/execution/memory_access.hpp"
#include "sim/execution/undefined_flow.hpp"
#include "sim/execution/warp.hpp"
#include "sim/memory/gather.hpp"

namespace workbook::sim {

template <typename T, AddressSpace Space>
bool Warp::load(const Instruction& instruction, const MemoryForm& form, LaneMask lanes) {
  if (parts_before(form)) return false;
  const Issuer by = issuer(instruction);
  const auto serve = [this, &by, &form](const Footprint& footprint) {
    UndefinedRegisters& undefined = state_.frame().undefined;
    for (std::uint32_t element = 0; element < form.elements; ++element) {
      const Operand to = by.instruction.operand(element);
      gather<T>(state_.registers, to, footprint, element, form.elements);
      undefined.clear(to, footprint.lanes);
      if (!is_all_defined<T>(footprint, element)) [[unlikely]]
        load_undefined_lanes(undefined, by, footprint, element, sizeof(T));
    }
    if (form.observes) note_polls(by, form, footprint);
    return LaneMask{0};
  };
  const LaneMask bad = access_memory<Space>(
      checks_, by, form,
      addresses_of(state_, instruction.operand(form.elements), instruction.as<MemoryForm>()), lanes,
      serve);
  for (std::uint32_t element = 0; bad != 0 && element < form.elements; ++element) {
    write(instruction.operand(element), bad, [](std::uint32_t) { return 0; });
  }
  return goes_on_after(form);
}

template <typename T, AddressSpace Space>
bool Warp::store(const Instruction& instruction, const MemoryForm& form, LaneMask lanes) {
  const Issuer by = issuer(instruction);
  if (gives_way_before(instruction, form)) return false;
  const auto serve = [this, &by, &form](const Footprint& footprint) {
    const UndefinedRegisters& registers = frame().undefined;
    Region& region = *footprint.region;
    const bool was_defined = region.defined.all_defined();
    LaneMask unchanged = footprint.lanes;
    const bool is_global =
        Space != AddressSpace::shared && region.array.space == MemorySpace::global;
    if (is_global) {
      // Programs that compare kernels write the same output again, which needs no copy to undo it.
      bool is_idle = launch().speculation != nullptr && was_defined && !registers.any();
      for (std::uint32_t element = 0; is_idle && element < form.elements; ++element) {
        is_idle = is_stored_already<T>(state_.registers, by.instruction.operand(element), footprint,
                                       element, form.elements);
      }
      if (is_idle) return unchanged;
      prepare_write(launch(), footprint, form.bytes());
    }
    for (std::uint32_t element = 0; element < form.elements; ++element) {
      const Operand source = by.instruction.operand(element);
      unchanged &= ~scatter<T>(state_.registers, source, footprint, element, form.elements,
                               form.strong ? launch().warp_policy.lane_order : 0);
      const LaneMask undefined = registers.lanes(source) & footprint.lanes;
      const auto shift = static_cast<std::uint32_t>(element * sizeof(T));
      if (footprint.contiguous && undefined == 0 && form.elements == 1) {
        region.defined.write_run<kWarpSize * sizeof(T)>(footprint.lowest);
      } else if (!region.defined.all_defined()) {
        region.defined.write<sizeof(T)>(footprint.offsets, shift, footprint.lanes & ~undefined);
      }
      for (const std::uint32_t lane : EachLane{undefined}) {
        store_undefined(checks_, by, {region, footprint.offsets[lane] + shift, lane}, sizeof(T),
                        registers.at(source, lane, 8 * sizeof(T)));
      }
    }
    if (is_global &&
        (unchanged != footprint.lanes || !was_defined || !region.defined.all_defined())) {
      state_.launch.changed_memory = true;
    }
    // A call's arguments are in a new frame each time, and end in its registers.
    if (unchanged != footprint.lanes && form.space != AddressSpace::parameter) {
      state_.block.note_change(region);
    }
    return unchanged;
  };
  access_memory<Space>(
      checks_, by, form,
      addresses_of(state_, instruction.operand(form.elements), instruction.as<MemoryForm>()), lanes,
      serve);
  return goes_on_after(form);
}

}  // namespace workbook::sim
