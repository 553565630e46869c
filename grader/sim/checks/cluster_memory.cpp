#include "sim/checks/cluster_memory.hpp"

#include <fmt/core.h>

#include <vector>

#include "sim/checks/races.hpp"

namespace workbook::sim {
namespace {

/// A thread's last access to another block's shared memory.
struct RemoteAccess {
  const Region* region = nullptr;
  Site site = 0;
  Epoch epoch = 0;
  std::uint32_t phase = 0;  ///< That of the cluster's barrier at which the thread arrives next.
};

/// By rank and thread.
std::vector<RemoteAccess>& visits_to(const BlockState& block) {
  const LaunchState& launch = block.launch;
  return block.annotations.get<std::vector<RemoteAccess>>(launch.cluster.count() *
                                                          launch.request.block.count());
}

}  // namespace

void ClusterMemory::on(const event::BlockStarted& started) const {
  if (is_needed_) std::ranges::fill(visits_to(started.block), RemoteAccess{});
}

void ClusterMemory::note(const Issuer& by, LaneMask lanes, const Region& region) {
  if (region.rank == by.block.rank) return;
  const BlockState& owner = by.block.cluster.owner_of(region);
  if (by.block.cluster_phases == 0) {
    return findings_.add({FindingKind::race, by.site()}, by, lanes, [&](Finding& finding) {
      finding.message =
          fmt::format("a thread uses {} in the block of rank {}, which may not have started yet",
                      region.array.name, region.rank);
      finding.advice = "Call cluster.sync() before the first use of another block's shared memory.";
    });
  }
  std::vector<RemoteAccess>& visits = visits_to(owner);
  const WarpState& warp = by.block.warps[by.first_thread / kWarpSize];
  const Epoch now = block_clocks(by.block).now();
  for (const std::uint32_t lane : EachLane{lanes}) {
    const std::uint32_t thread = by.first_thread + lane;
    if (owner.has_ended) report_exit(owner, by.block, thread, by.site(), region);
    visits[by.block.rank * by.block.launch.request.block.count() + thread] = {
        &region, by.site(), now,
        by.block.cluster.phase + (has_lane(warp.cluster_arrived, lane) ? 1 : 0)};
  }
}

// A block lasts as long as any of its threads, so it is enough that one of them knows of a visit.
void ClusterMemory::on(const event::BlockEnded& ended) {
  if (!is_needed_) return;
  const BlockState& owner = ended.block;
  BlockClocks& clocks = block_clocks(owner);
  clocks.block_barrier();
  const std::vector<RemoteAccess>& visits = visits_to(owner);
  const std::uint64_t threads = owner.launch.request.block.count();
  for (std::size_t i = 0; i < visits.size(); ++i) {
    const RemoteAccess& visit = visits[i];
    if (visit.region == nullptr || visit.phase < owner.cluster_phases) continue;
    BlockState& visitor = *owner.cluster.blocks[i / threads];
    if (clocks.is_ordered({block_clocks(visitor).first() + i % threads, 0, visit.epoch}, 0))
      continue;
    report_exit(owner, visitor, i % threads, visit.site, *visit.region);
  }
}

void ClusterMemory::report_exit(const BlockState& owner, BlockState& visitor, std::uint32_t thread,
                                Site site, const Region& region) {
  findings_.add({FindingKind::race, site}, visitor, thread, [&](Finding& finding) {
    finding.message =
        fmt::format("the block of rank {} may exit while another block still uses its {}",
                    owner.rank, region.array.name);
    finding.advice =
        "A block's shared memory ends with it. Call cluster.sync() after the last "
        "use of another block's, before any block returns.";
  });
}

}  // namespace workbook::sim
