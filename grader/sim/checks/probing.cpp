#include "sim/checks/probing.hpp"

#include <algorithm>

namespace workbook::sim {

void Probing::on(const event::LaunchStarted& started) {
  const Launch& request = started.launch.request;
  probe_ = request.observer;
  wanted_ = 0;
  wants_steps_ = false;
  if (probe_ == nullptr) return;
  probe_->begin_launch(started.launch.kernel.name, request.grid, request.block);
  for (const auto space : {MemorySpace::global, MemorySpace::shared, MemorySpace::constant}) {
    for (const auto type : {AccessType::load, AccessType::store, AccessType::atomic}) {
      if (probe_->wants(space, type)) wanted_ |= 1U << bit_of(space, type);
    }
  }
  wants_steps_ = probe_->wants_steps();
  started.watch_steps |= wants_steps_;
}

void Probing::on(const event::Step& step) const {
  if (!wants_steps_ || step.by.instruction.cost == 0) return;
  const Site site = step.by.site();
  const Sites& sites = step.by.block.launch.device.sites;
  probe_->step({sites.line_of(site), step.by.block.flat, step.by.first_thread, step.lanes,
                sites[site].function, sites[site].instruction});
}

// Pictures show the lanes that overshoot an array: the first array, if there are several.
void Probing::on(const event::MemoryFaulted& faulted) const {
  const Region* overshot = nullptr;
  LaneMask lanes = 0;
  PerLane<std::int64_t> offsets{};
  for (const event::BadAccess& access : faulted.accesses) {
    if (access.kind != FindingKind::out_of_bounds || access.region == nullptr) continue;
    if (overshot == nullptr) overshot = access.region;
    if (access.region != overshot) continue;
    lanes |= lane_bit(access.lane);
    offsets[access.lane] = access.offset;
  }
  if (overshot != nullptr && wants(overshot->array.space, faulted.form.type)) {
    show(faulted.by, faulted.form, overshot->array, lanes, offsets);
  }
}

void Probing::show(const Issuer& by, const MemoryForm& form, const Footprint& footprint) const {
  if (footprint.region->kind == Region::Kind::parameters) return;
  PerLane<std::int64_t> offsets;
  std::copy(footprint.offsets.begin(), footprint.offsets.end(), offsets.begin());
  show(by, form, footprint.region->array, footprint.lanes, offsets);
}

void Probing::show(const Issuer& by, const MemoryForm& form, const Array& array, LaneMask lanes,
                   const PerLane<std::int64_t>& offsets) const {
  probe_->observe({array, form.type, by.block.launch.device.sites.line_of(by.site()), by.block.flat,
                   by.first_thread, lanes, form.bytes(), form.element_bytes, offsets});
}

}  // namespace workbook::sim
