#include "sim/checks/races.hpp"

#include "sim/race/race_finding.hpp"

namespace workbook::sim {

void Races::on(const event::LaunchStarted& started) {
  const LaunchState& launch = started.launch;
  history_.begin(launch.request.order, launch.request.grid, launch.request.block);
  releases_ = {};
  barriers_only_ = launch.program.ordering_scope == Scope::thread;
  fast_paths_ = launch.device.fast_paths;
}

void Races::on(const event::BlockStarted& started) {
  order_of(started.block).restart(history_.start_block(started.block.flat));
  for (const Region& region : started.block.shared) shadow_of(region).deferred_reads.clear();
}

void Races::on(const event::HostAccessed& accessed) {
  // A copy does not say what its elements are; most are of this size.
  constexpr std::uint32_t kUsualElementBytes = 4;
  constexpr Dim3 kNoThreads{0, 0, 0};
  history_.begin(accessed.order, kNoThreads, kNoThreads, accessed.by_stream);
  const ThreadId id = accessed.by_stream ? history_.start_block(0) : history_.present().first;
  for (const event::HostRange& range : accessed.ranges) {
    const Transfer transfer{id, range.offset, range.bytes,
                            range.type == AccessType::load    ? AccessClass::read
                            : range.type == AccessType::store ? AccessClass::write
                                                              : AccessClass::atomic_write};
    Shadow& shadow = shadow_of(range.region);
    if (const auto race = race_of_transfer(shadow, history_, transfer)) {
      findings_.add_for_host(race_finding(*race, range.region.array, kUsualElementBytes,
                                          accessed.device.sites, history_));
    }
    if (accessed.by_stream) remember_transfer(shadow, transfer);
  }
}

void Races::on(const event::Fenced& fenced) {
  for (const std::uint32_t lane : EachLane{fenced.lanes}) {
    order_of(fenced.warp.block).fence(fenced.warp.first_thread() + lane, fenced.scope);
  }
}

void Races::on(const event::BarrierArrived& arrived) {
  if (arrived.expected == 0) return;
  const WarpState& warp = arrived.warp;
  for (const std::uint32_t lane : EachLane{arrived.lanes}) {
    order_of(warp.block).release(warp.first_thread() + lane, arrived.number, Scope::block);
  }
  check_footprint(warp.launch);
}

void Races::on(const event::BarrierReleased& released) {
  BlockOrder& order = order_of(released.block);
  if (released.barrier.expected == 0) return order.barrier();
  for_each_barrier_waiter(released.block, [&](const WarpState& warp, const Split& split) {
    for (const std::uint32_t lane : EachLane{split.barrier == released.number ? split.lanes : 0}) {
      order.atomic_read(warp.first_thread() + lane, released.number);
    }
  });
}

void Races::on(const event::WarpSynchronised& synchronised) {
  const WarpState& warp = synchronised.warp;
  order_of(warp.block)
      .warp_barrier(warp.index, synchronised.mask, (warp.present & ~synchronised.mask) == 0);
}

void Races::order_through(const Issuer& by, const MemoryForm& form, const Footprint& footprint) {
  const Array& array = footprint.region->array;
  if (barriers_only_ || array.space == MemorySpace::constant) return;
  BlockOrder& order = order_of(by.block);
  const Scope scope = array.space == MemorySpace::shared ? Scope::block : form.scope;
  const bool writing = form.type != AccessType::load;
  for (const std::uint32_t lane : EachLane{footprint.lanes}) {
    const std::uint32_t thread = by.first_thread + lane;
    const std::uint64_t address = array.address + footprint.offsets[lane];
    if (form.observes) order.atomic_read(thread, address);
    if (writing && form.releases) order.release(thread, address, scope);
    if (writing && !form.releases) order.atomic_write(thread, address, scope);
  }
  check_footprint(by.block.launch);
}

void Races::check_footprint(const LaunchState& launch) const {
  if (releases_.footprint() <= kMaxWorkingBytes) return;
  launch.stop(LaunchStatus::unsupported,
              {FindingKind::unsupported,
               "the launch's fences need more than the simulator's limit of 1 GiB to follow",
               "Try a smaller size."});
}

void Races::report(const Issuer& by, const Array& array, std::uint32_t element_bytes,
                   const Race& race) {
  const LaunchState& launch = by.block.launch;
  const Sites& sites = launch.device.sites;
  const Site earlier = race.earlier.site & kSiteMask, later = race.later.site & kSiteMask;
  // Thrust's in-place algorithms rely on more than CUDA promises, and a student cannot mend that.
  const bool within_library = launch.request.trusts_libraries && sites[earlier].in_library &&
                              sites[later].in_library &&
                              race.earlier.thread >= history_.present().first;
  const Severity severity = race.same_value || within_library ? Severity::note : Severity::error;
  findings_.add({FindingKind::race, earlier, later, severity}, by,
                lane_bit(race.later.thread % kWarpSize), [&](Finding& finding) {
                  finding = race_finding(race, array, element_bytes, sites, history_);
                  finding.kernel = launch.kernel.name;
                  finding.severity = severity;
                  if (!within_library) return;
                  finding.advice =
                      "Both accesses are in a library's own kernel, which may do this on purpose. "
                      "It is a mistake only if the ranges that you passed overlap where they must "
                      "not.";
                });
}

}  // namespace workbook::sim
