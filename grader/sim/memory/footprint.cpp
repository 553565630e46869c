#include "sim/memory/footprint.hpp"

#include "sim/checks/bad_access.hpp"

namespace workbook::sim {

void spread_over_lanes(Footprint& footprint) {
  const auto stride = static_cast<std::uint32_t>(footprint.region->array.bytes);
  for (std::uint32_t lane = 0; lane < kWarpSize; ++lane) footprint.offsets[lane] += lane * stride;
  footprint.highest += (kWarpSize - 1) * stride;
}

void show_observer(Warp& warp, const Instruction& instruction, const Array& array, LaneMask lanes,
                   const PerLane<std::int64_t>& offsets) {
  const MemoryForm& form = instruction.memory;
  warp.run.launch.observer->observe(
      {array, form.type, warp.run.machine.sites.line_of(warp.site_of(instruction)), warp.block.flat,
       warp.first_thread(), lanes, form.bytes(), form.element_bytes, offsets});
}

std::vector<Footprint> find_footprints(Warp& warp, const Instruction& instruction, LaneMask lanes) {
  const MemoryForm& form = instruction.memory;
  std::vector<Footprint> footprints;
  PerLane<std::int64_t> offsets{};
  LaneMask strays = 0;
  const Region* strayed_from = nullptr;
  BadAccesses bad(warp, instruction);
  for (const std::uint32_t lane : EachLane{lanes}) {
    const std::uint64_t address = address_of_lane(warp, form, lane);
    const Target target = target_of(warp, form.space, address);
    offsets[lane] = static_cast<std::int64_t>(address - target.start);
    if (const auto kind = bad.check(lane, address, target.region, offsets[lane])) {
      if (kind == FindingKind::out_of_bounds && target.region != nullptr &&
          (strays == 0 || strayed_from == target.region)) {
        strays |= lane_bit(lane);
        strayed_from = target.region;
      }
      continue;
    }
    auto footprint = std::find_if(footprints.begin(), footprints.end(),
                                  [&](const Footprint& f) { return f.region == target.region; });
    if (footprint == footprints.end()) footprint = footprints.insert(footprint, {target.region});
    footprint->lanes |= lane_bit(lane);
    footprint->offsets[lane] = offsets[lane];
  }
  bad.report();
  if (strays != 0 && warp.run.is_observed(strayed_from->array.space, form.type)) {
    show_observer(warp, instruction, strayed_from->array, strays, offsets);
  }
  for (Footprint& footprint : footprints) {
    measure(footprint);
    if (footprint.region->array.space == MemorySpace::local) spread_over_lanes(footprint);
  }
  return footprints;
}

}  // namespace workbook::sim
