#include "sim/checks/races.hpp"

#include <fmt/core.h>

#include "sim/memory/element.hpp"
#include "sim/race/logged_launches.hpp"

namespace workbook::sim {
namespace {

AccessKind kind_of_strong(const MemoryForm& form, MemorySpace space) {
  const bool load = form.type == AccessType::load;
  if (form.is_volatile) {
    if (!load) return AccessKind::volatile_write;
    if (form.use.polls || !form.use.stored) return AccessKind::atomic_read;
    return form.use.decides ? AccessKind::volatile_test : AccessKind::volatile_read;
  }
  if (form.scope == Scope::block && space != MemorySpace::shared) {
    return load ? AccessKind::block_atomic_read : AccessKind::block_atomic_write;
  }
  return load ? AccessKind::atomic_read : AccessKind::atomic_write;
}

/// A warp whose live lanes all come brings its exited ones too.
LaneMask with_exited(const WarpState& warp, LaneMask lanes) {
  return lanes != 0 && (warp.live & ~lanes) == 0 ? kAllLanes : lanes;
}

/// For those that no __syncthreads() in the usual place would mend.
void explain_shared_race(const Race& race, Mover later, Finding& finding) {
  if (later >= Mover::async_copy && !writes(race.earlier_kind)) {
    finding.message = fmt::format(
        "race on {}: a thread may still be reading it when an asynchronous copy overwrites it",
        format_element(*finding.element));
    finding.advice =
        "To read the new data, a thread must come after the wait for this copy, and after a "
        "barrier if another thread waits. To read the old, it must be done before the stage is "
        "refilled: by a barrier, or by arriving after its last read on an mbarrier that the copier "
        "waits for.";
  } else if (block_of(race.earlier.thread) != block_of(race.later.thread)) {
    finding.advice =
        "__syncthreads() does not reach the other blocks of a cluster. Put cluster.sync() between "
        "the two accesses.";
  }
}

}  // namespace

void Races::on(const event::LaunchStarted& started) {
  const LaunchState& launch = started.launch;
  const Launch& request = launch.request;
  is_speculative_ = launch.speculation != nullptr;
  // A speculative pass checks only shared memory here, to which streams mean nothing.
  detector_.begin_launch(is_speculative_ ? StreamOrder{.call = request.order.call} : request.order,
                         request.grid, request.block, launch.program.ordering_scope,
                         launch.device.fast_paths);
  detector_.shares_tables = launch.program.has_async_reads;
  budget_ = is_speculative_ ? nullptr : launch.device.memory.budget().get();
  signals_charge_ = MemoryCharge(budget_, "the record of the launch's fences");
  has_read_flag_ = has_block_fence_ = raced_with_earlier_work_ = false;
  grid_arrivals_ = 0;
  threads_per_block_ = request.block.count();
}

bool Races::may_race_with_earlier_work(const Region& region, const ReachByKind& reach) const {
  return may_race_with_earlier(shadow_of(region), detector_.history, reach);
}

void Races::adopt(const GlobalMemory& memory, const LaunchAccesses& accesses) {
  StreamHistory& history = detector_.history;
  history.start_block(history.present().grid.count() - 1);
  for (const auto& [address, array] : accesses.arrays) {
    adopt_log(shadow_of(*memory.find(address)), history, array);
  }
}

void Races::on(const event::LaunchEnded& ended) {
  if (!signals_.empty()) detector_.history.note_release();
  signals_ = {};
  signals_charge_.set(0);
  if (detector_.is_exact) return;
  Finding& note = ended.result.findings.emplace_back(ended.launch.finding_at(
      0, {FindingKind::race,
          "so many threads share data in this launch that a race among three or more may be missed",
          "At a smaller size the check is exact."}));
  note.severity = Severity::note;
}

void Races::on(const event::BlockStarted& started) {
  StreamHistory& history = detector_.history;
  clocks_of(started.block)
      .restart(history.present().first, history.start_block(started.block.flat));
  if (!started.block.launch.shares_within_clusters()) return;
  // A block's barriers no longer order all that touches its arrays, so they are as global ones.
  for (const Region& region : started.block.shared) {
    region.annotations.clear();
    region.annotations.get<Shadow>(region.array.bytes, false);
  }
}

void Races::on(const event::HostAccessed& accessed) {
  // A copy does not say what its elements are; most are of this size.
  constexpr std::uint32_t kUsualElementBytes = 4;
  constexpr Dim3 kNoThreads{0, 0, 0};
  budget_ = accessed.device.memory.budget().get();
  StreamHistory& history = detector_.history;
  history.begin(accessed.order, kNoThreads, kNoThreads, accessed.by_stream);
  const ThreadId id = accessed.by_stream ? history.start_block(0) : history.present().first;
  for (const event::HostRange& range : accessed.ranges) {
    const Transfer transfer{id, range.offset, range.bytes,
                            range.type == AccessType::load    ? AccessKind::read
                            : range.type == AccessType::store ? AccessKind::write
                                                              : AccessKind::atomic_write};
    const auto race =
        detector_.check_transfer(shadow_of(range.region), transfer, accessed.by_stream);
    // The host may set a flag that a kernel polls. Whether its store is volatile cannot be seen.
    if (race && (accessed.by_stream || race->earlier_kind != AccessKind::atomic_read)) {
      findings_.add_for_host(race_finding(*race, range.region.array, kUsualElementBytes,
                                          accessed.device.sites, history));
    }
  }
}

void Races::on(const event::Fenced& fenced) {
  if (fenced.form.of_proxy) {
    return clocks_of(fenced.warp.block).proxy_fence(fenced.warp.index, fenced.lanes);
  }
  has_block_fence_ |= fenced.form.scope == Scope::block;
  clocks_of(fenced.warp.block)
      .fence(fenced.warp.index, fenced.lanes, fenced.form.scope, fenced.form.releases);
}

// Lanes that wait stay as they are until the release, and are entered then.
void Races::on(const event::BarrierArrived& arrived) {
  if (arrived.waits) return;
  const WarpState& warp = arrived.warp;
  clocks_of(warp.block).arrive(arrived.number, warp.index, with_exited(warp, arrived.lanes));
}

void Races::on(const event::BarrierReleased& released) {
  const BlockState& block = released.block;
  BlockClocks& clocks = clocks_of(block);
  PerWarp<LaneMask> waiting{};
  bool only_reads = !block.launch.shares_within_clusters();
  for_each_barrier_waiter(block, [&](const WarpState& warp, const Split& split) {
    if (split.barrier != released.number) return;
    waiting[warp.index] |= split.lanes;
    only_reads &= split.waiting_at().as<BarrierForm>().only_reads_follow;
  });
  bool everyone = true;
  for (const WarpState& warp : block.warps) {
    waiting[warp.index] = with_exited(warp, waiting[warp.index]);
    everyone &= waiting[warp.index] == kAllLanes;
    only_reads &= (warp.live & ~waiting[warp.index]) == 0;
  }
  if (everyone || released.barrier.expected == 0) return clocks.block_barrier(only_reads);
  for (const WarpState& warp : block.warps) {
    if (waiting[warp.index] != 0) clocks.arrive(released.number, warp.index, waiting[warp.index]);
  }
  clocks.depart(released.number, waiting);
}

void Races::on(const event::WarpSynchronised& synchronised) {
  clocks_of(synchronised.warp.block).warp_barrier(synchronised.warp.index, synchronised.mask);
}

// Other threads must be ordered after the wait, not only after the issue.
void Races::on(const event::CopyCompleted& completed) {
  Footprint untracked = completed.destination;
  untracked.lanes &= ~completed.tracked;
  if (untracked.lanes == 0) return;
  untracked.contiguous &= untracked.lanes == kAllLanes;
  check(completed.by, *completed.by.instruction.memory(), untracked, MemorySpace::shared, kAllLanes,
        AccessKind::write);
}

// A whole warp that shuffles and then stores to one word acts as one thread. Cooperative groups
// rely on this in tiles of more than one warp.
void Races::order_uniform_store(const Issuer& by, const Footprint& footprint) {
  if (footprint.lanes != kAllLanes || footprint.lowest != footprint.highest) return;
  clocks_of(by.block).warp_barrier(by.first_thread / kWarpSize, kAllLanes);
}

void Races::check_strong(const Issuer& by, const MemoryForm& form, const Footprint& footprint,
                         LaneMask unchanged) {
  const Region& region = *footprint.region;
  const MemorySpace space = region.array.space;
  if ((form.use.polls || (form.is_volatile && form.use.decides)) &&
      (space == MemorySpace::shared || !is_speculative_)) {
    detector_.note_flags(shadow_of(region), clocks_of(by.block), footprint, form.use.polls);
  }
  has_read_flag_ |=
      form.observes && space == MemorySpace::global && (form.use.decides || !form.is_volatile);
  if (form.observes && space == MemorySpace::global) detector_.history.note_acquire();
  const bool load = form.type == AccessType::load;
  if (load) signal(by, form, footprint);
  check(by, form, footprint, space, form.is_volatile ? unchanged : 0, kind_of_strong(form, space));
  if (!load) signal(by, form, footprint);
}

void Races::signal(const Issuer& by, const MemoryForm& form, const Footprint& footprint) {
  BlockClocks& clocks = clocks_of(by.block);
  if (!clocks.may_signal() && !form.releases) return;
  const Array& array = footprint.region->array;
  const std::uint32_t warp = by.first_thread / kWarpSize;
  // Each phase of grid.sync() has its own signal. Otherwise a block that wakes late would be
  // ordered after those that have come to the next one already.
  std::uint64_t address = array.address;
  if (const LaunchState& launch = by.block.launch; address == launch.grid_workspace) {
    const std::uint64_t phase = grid_arrivals_ / launch.request.grid.count();
    const bool arrives = form.type != AccessType::load;
    grid_arrivals_ += arrives ? 1 : 0;
    address += (phase + (arrives ? 0 : 1)) % 2;
  }
  const bool in_cluster =
      array.space == MemorySpace::shared && by.block.launch.shares_within_clusters();
  const bool in_shared = array.space == MemorySpace::shared && !in_cluster;
  if (in_cluster)
    address += kAddressEnd + (by.block.cluster.owner_of(*footprint.region).flat << 32);
  const auto access_by = [&](std::uint32_t lane) {
    return BlockClocks::StrongAccess{address + footprint.offsets[lane],
                                     in_shared ? Scope::block : form.scope,
                                     form.releases,
                                     form.acquires,
                                     form.type == AccessType::store,
                                     in_shared};
  };
  if (form.type == AccessType::load) {
    for (LaneMask rest = form.observes ? footprint.lanes : 0; rest != 0;) {
      const LaneMask same =
          lanes_matching(rest, [&](std::uint32_t lane) { return footprint.offsets[lane]; });
      clocks.acquire(warp, same, access_by(first_lane(same)));
      rest &= ~same;
    }
    return;
  }
  for_each_lane_in_order(footprint.lanes, by.block.launch.warp_policy.lane_order,
                         [&](std::uint32_t lane) {
                           if (form.observes) clocks.acquire(warp, lane_bit(lane), access_by(lane));
                           clocks.publish(by.first_thread + lane, access_by(lane));
                         });
  signals_charge_.set(signals_.bytes());
  if (signals_.bytes() <= kMaxWorkingBytes) return;
  by.block.launch.stop(
      LaunchStatus::unsupported,
      {FindingKind::unsupported,
       "the launch's fences need more than the simulator's limit of 1 GiB to follow",
       "Try a smaller size."});
}

void Races::report(const Issuer& by, const Array& array, std::uint32_t element_bytes) {
  const LaunchState& launch = by.block.launch;
  const Sites& sites = launch.device.sites;
  const StreamHistory& history = detector_.history;
  const bool only_block_fences = has_block_fence_ && launch.program.ordering_scope == Scope::block;
  const Signalling signalling = !has_read_flag_     ? Signalling::none
                                : only_block_fences ? Signalling::with_block_fences
                                                    : Signalling::some;
  for (const Race& race : detector_.races) {
    if (race.excuse == Race::Excuse::same_value && by.instruction.memory()->follows_shuffle &&
        warp_of(race.earlier.thread) == warp_of(race.later.thread)) {
      continue;
    }
    const bool within_launch = race.earlier.thread >= history.present().first;
    raced_with_earlier_work_ |= !within_launch;
    // Thrust's in-place algorithms rely on more than CUDA promises, and a student cannot mend that.
    const bool within_library = launch.request.trusts_libraries &&
                                sites[race.earlier.site].in_library &&
                                sites[race.later.site].in_library && within_launch;
    const Severity severity =
        race.excuse != Race::Excuse::none || within_library ? Severity::note : Severity::error;
    findings_.add({FindingKind::race, race.earlier.site, race.later.site, severity}, by,
                  lane_bit(race.later.thread % kWarpSize), [&](Finding& finding) {
                    finding = race_finding(race, array, element_bytes, sites, history, signalling);
                    finding.kernel = launch.kernel.name;
                    finding.severity = severity;
                    if (race.excuse == Race::Excuse::none && array.space == MemorySpace::shared) {
                      const MemoryForm* form = by.instruction.memory();  // None for a call.
                      explain_shared_race(race, form != nullptr ? form->mover : Mover::thread,
                                          finding);
                    }
                    if (!within_library) return;
                    finding.advice =
                        "Both accesses are in a library's own kernel, which may do this on "
                        "purpose. It is a mistake only if the ranges that you passed overlap "
                        "where they must not.";
                  });
  }
  detector_.races.clear();
}

}  // namespace workbook::sim
