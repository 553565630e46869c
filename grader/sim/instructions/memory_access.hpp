// What loads, stores and atomics share: their modifiers, and the checks on each footprint.
#pragma once

#include <span>

#include "sim/checks/race_finding.hpp"
#include "sim/decode/decoder.hpp"
#include "sim/memory/footprint.hpp"
#include "sim/memory/traffic.hpp"

namespace workbook::sim {

/// Takes the state space, ordering, scope and cache hints, and resolves the address.
MemoryForm take_memory_form(Decoder& decoder, AccessType type, const ptx::Operand& address);

[[gnu::noinline]] void observe_footprint(Warp& warp, const Instruction& instruction,
                                         const Footprint& footprint);
/// Passes on and takes up ordering, for an atomic access.
[[gnu::noinline]] void order_through(Warp& warp, const MemoryForm& form, const Footprint& footprint,
                                     bool writing);

/// `unchanged` are the lanes that stored the value that was there.
inline void check_footprint(Warp& warp, const Instruction& instruction, const Footprint& footprint,
                            LaneMask unchanged) {
  const MemoryForm& form = instruction.memory;
  Region& region = *footprint.region;
  const MemorySpace space = region.array.space;
  if (space == MemorySpace::local || region.kind == Region::Kind::parameters) return;
  LaunchRun& run = warp.run;
  if (run.is_observed(space, form.type)) observe_footprint(warp, instruction, footprint);
  if (region.shared_with_host) run.touched_shared_with_host.insert(region.array.address);

  const bool shared = space == MemorySpace::shared;
  Site site = run.program.lines[instruction.line];
  if (site == 0) site = warp.site_of(instruction);
  if (shared && form.is_volatile) site |= kVolatileShared;
  if (!shared && form.scope == Scope::block) site |= kBlockScoped;
  run.races.check(
      region.shadow, warp.block.order,
      {form.race_class, shared, site, warp.first_thread(), footprint.lanes, form.bytes(),
       footprint.offsets, unchanged, footprint.contiguous, region.array.address},
      [&](const Race& race) { report_race(warp, region.array, form.element_bytes, race); });
}

/// Calls `serve(footprint)` for the sound accesses, and returns the lanes whose access was bad.
template <typename Serve>
LaneMask for_each_footprint(Warp& warp, const Instruction& instruction, LaneMask lanes,
                            const Serve& serve) {
  Footprint whole;
  std::vector<Footprint> parts;
  std::span<const Footprint> footprints(&whole, 1);
  if (!find_whole_footprint(warp, instruction.memory, lanes, whole)) [[unlikely]] {
    footprints = parts = find_footprints(warp, instruction, lanes);
  }
  for (const Footprint& footprint : footprints) {
    count_traffic(warp.run.counters_of(instruction), instruction.memory, footprint,
                  &footprint == footprints.data());
    serve(footprint);
    lanes &= ~footprint.lanes;
  }
  return lanes;
}

}  // namespace workbook::sim
