#include "sim/execution/block.hpp"

#include <algorithm>

#include "sim/execution/launch_run.hpp"

namespace workbook::sim {
namespace {

// Enough for the lanes of a warp to take a lock in turn.
constexpr std::uint32_t kRoundsOfPollingInATurn = 40;
// A shared byte has a mark, and accessors in several planes.
constexpr std::uint64_t kCostOfSharedByte = 16;

}  // namespace

Block::Block(LaunchRun& run)
    : order(run.releases, run.warps_per_block), barriers(*this), run_(run) {
  warps.reserve(run.warps_per_block);
  for (std::uint32_t warp = 0; warp < run.warps_per_block; ++warp)
    warps.emplace_back(run, *this, warp);
  for (SharedArray declared : run.program.shared) {
    if (declared.dynamic) declared.array.bytes = run.launch.dynamic_shared_bytes;
    run.hold(held_bytes_, kCostOfSharedByte * declared.array.bytes);
    shared_.emplace_back(declared.array,
                         declared.dynamic ? Region::Kind::dynamic_shared : Region::Kind::variable);
  }
}

void Block::start(std::uint64_t flat_index) {
  flat = flat_index;
  position = run_.launch.grid.position(flat);
  order.restart(run_.machine.history.next_block());
  barriers.restart();
  counted.clear();
  for (Region& region : shared_) {
    region.marks.reset();
    region.shadow.deferred_reads.clear();
  }
  for (Warp& warp : warps) warp.start();
}

bool Block::run_warps() {
  const auto any_warp = [this](Split::State state) {
    return std::any_of(warps.begin(), warps.end(), [=](const Warp& w) { return w.has(state); });
  };
  for (std::uint32_t rounds_of_polling = 0; rounds_of_polling < kRoundsOfPollingInATurn;) {
    bool live = false;
    for (Warp& warp : warps) {
      warp.run_lanes();
      live |= warp.live != 0;
    }
    if (!live) return true;
    barriers.release_complete();
    if (any_warp(Split::State::yielded)) {
      ++rounds_of_polling;
      for (Warp& warp : warps) {
        warp.wake([](const Split& split) { return split.state == Split::State::yielded; });
      }
    } else if (!any_warp(Split::State::ready)) {
      barriers.break_deadlock();
    }
  }
  return false;
}

}  // namespace workbook::sim
