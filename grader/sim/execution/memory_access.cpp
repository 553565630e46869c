#include "sim/execution/memory_access.hpp"

#include <algorithm>
#include <optional>

namespace workbook::sim {
namespace {

/// What is wrong with an access at `offset` from the start of `region`, which may be null.
std::optional<FindingKind> fault_of(const MemoryForm& form, std::uint64_t address,
                                    const Region* region, std::int64_t offset) {
  if (region == nullptr) {
    // Only an index gets an address of these spaces so far from its array.
    const bool by_index = form.space == AddressSpace::shared || form.space == AddressSpace::local;
    return by_index ? FindingKind::out_of_bounds : FindingKind::invalid_pointer;
  }
  if (region->freed ||
      (region->array.space == MemorySpace::constant && form.type != AccessType::load)) {
    return FindingKind::invalid_pointer;
  }
  if (offset < 0 || static_cast<std::uint64_t>(offset) + form.bytes() > region->array.bytes) {
    return FindingKind::out_of_bounds;
  }
  if (address % form.bytes() != 0) return FindingKind::misaligned;
  return std::nullopt;
}

}  // namespace

std::vector<Footprint> find_footprints(Checks& checks, const Issuer& by, const MemoryForm& form,
                                       Addresses addresses, LaneMask lanes) {
  std::vector<Footprint> footprints;
  PerLane<event::BadAccess> bad;
  std::size_t faults = 0;
  for (const std::uint32_t lane : EachLane{lanes}) {
    const std::uint64_t address = addresses.of(lane, form);
    const Pointee pointee = pointee_of(by.block, by.frame, form.space, address);
    const auto offset = static_cast<std::int64_t>(address - pointee.start);
    if (const auto kind = fault_of(form, address, pointee.region, offset)) {
      bad[faults++] = {*kind, lane, address, pointee.region, offset};
      continue;
    }
    auto footprint = std::find_if(footprints.begin(), footprints.end(),
                                  [&](const Footprint& f) { return f.region == pointee.region; });
    if (footprint == footprints.end()) footprint = footprints.insert(footprint, {pointee.region});
    footprint->lanes |= lane_bit(lane);
    footprint->offsets[lane] = offset;
  }
  if (faults != 0) checks.announce(event::MemoryFaulted{by, form, {bad.data(), faults}});
  for (Footprint& footprint : footprints) {
    footprint.measure();
    if (footprint.region->array.space == MemorySpace::local) footprint.spread_over_lanes();
  }
  return footprints;
}

}  // namespace workbook::sim
