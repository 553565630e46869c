// Reports races. It tells the detector in sim/race of accesses, and of all that orders them.
#pragma once

#include "sim/checks/finding_log.hpp"
#include "sim/race/race.hpp"

namespace workbook::sim {

class Races : public Reporter {
 public:
  using Reporter::Reporter;

  void on(const event::LaunchStarted& started);
  void on(const event::LaunchRepeated& repeated) { history_.prolong(repeated.order); }
  void on(const event::BlockStarted& started);
  void on(const event::HostAccessed& accessed);
  void on(const event::Fenced& fenced);
  void on(const event::BarrierArrived& arrived);
  void on(const event::BarrierReleased& released);
  void on(const event::WarpSynchronised& synchronised);

  void on(const event::MemoryAccessed& access) {
    const Region& region = *access.footprint.region;
    const MemoryForm& form = access.form;
    const bool shared = access.space == MemorySpace::shared;
    if (!shared && (access.space == MemorySpace::local || region.kind == Region::Kind::parameters))
      return;
    const bool load = form.type == AccessType::load;
    if (load && form.observes) order_through(access.by, form, access.footprint);
    Site site = access.by.site();
    if (shared && form.is_volatile) site |= kVolatileShared;
    if (!shared && form.scope == Scope::block) site |= kBlockScoped;
    const AccessClass type = form.strong
                                 ? (load ? AccessClass::atomic_read : AccessClass::atomic_write)
                                 : (load ? AccessClass::read : AccessClass::write);
    const Footprint& footprint = access.footprint;
    const Issuer& by = access.by;
    RaceChecker(history_, barriers_only_, fast_paths_)
        .check(shadow_of(region), order_of(by.block),
               {type, shared, site, by.first_thread, footprint.lanes, form.bytes(),
                footprint.offsets, access.unchanged, footprint.contiguous, region.array.address},
               [&, this](const Race& race) { report(by, region.array, form.element_bytes, race); });
    if (!load && form.strong) order_through(by, form, footprint);
  }

 private:
  static Shadow& shadow_of(const Region& region) {
    return region.annotations.get<Shadow>(region.array.bytes);
  }
  BlockOrder& order_of(const BlockState& block) {
    return block.annotations.get<BlockOrder>(&releases_, block.launch.warps_per_block);
  }
  [[gnu::noinline]] void order_through(const Issuer& by, const MemoryForm& form,
                                       const Footprint& footprint);
  [[gnu::noinline]] void report(const Issuer& by, const Array& array, std::uint32_t element_bytes,
                                const Race& race);
  void check_footprint(const LaunchState& launch) const;

  StreamHistory history_;
  Releases releases_;
  bool barriers_only_ = true;
  FastPaths fast_paths_ = FastPaths::on;
};

}  // namespace workbook::sim
