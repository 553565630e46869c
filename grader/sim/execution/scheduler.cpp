#include "sim/execution/scheduler.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "sim/execution/barriers.hpp"
#include "sim/execution/warp.hpp"

namespace workbook::sim {

std::unique_ptr<BlockState> Scheduler::start_next_block() {
  if (spare_.empty()) spare_.push_back(std::make_unique<BlockState>(launch_));
  std::unique_ptr<BlockState> block = std::move(spare_.back());
  spare_.pop_back();
  block->start(started_++);
  checks_.announce(event::BlockStarted{*block});
  return block;
}

bool Scheduler::run_turn(BlockState& block) {
  // Enough for the lanes of a warp to take a lock in turn.
  constexpr std::uint32_t kRoundsOfPollingInATurn = 40;
  const auto any_warp = [&](Split::State state) {
    return std::any_of(block.warps.begin(), block.warps.end(),
                       [=](const WarpState& warp) { return warp.has(state); });
  };
  for (std::uint32_t rounds_of_polling = 0; rounds_of_polling < kRoundsOfPollingInATurn;) {
    bool live = false;
    for (WarpState& warp : block.warps) {
      Warp(warp, checks_).run();
      live |= warp.live != 0;
    }
    if (!live) {
      checks_.announce(event::BlockEnded{block});
      return true;
    }
    release_complete_barriers(block, checks_);
    if (any_warp(Split::State::yielded)) {
      ++rounds_of_polling;
      for (WarpState& warp : block.warps) {
        warp.wake([](const Split& split) { return split.state == Split::State::yielded; });
      }
    } else if (!any_warp(Split::State::ready)) {
      break_barrier_deadlock(block, checks_);
    }
  }
  return false;
}

// Blocks run one after another. Only when all resident ones wait are more brought in, twice as
// many each time, so that spin locks and look-back scans make progress.
void Scheduler::run() {
  // More than any GPU keeps resident, so a kernel that waits for more would hang there too.
  constexpr std::size_t kMaxResidentBlocks = 4608;
  const Launch& request = launch_.request;
  const std::uint64_t blocks = request.grid.count(), budget = request.instruction_budget;
  for (std::size_t wanted = 1; started_ < blocks || !resident_.empty();) {
    if (blocks > budget / launch_.warps_per_block || launch_.executed > budget) {
      launch_.stop(LaunchStatus::timed_out,
                   {FindingKind::timeout,
                    fmt::format("{} blocks of {} threads need more than the limit of {} warp "
                                "instructions",
                                blocks, request.block.count(), budget),
                    "Is the grid far larger than the work?"});
    }
    while (resident_.size() < wanted && started_ < blocks) resident_.push_back(start_next_block());
    for (std::unique_ptr<BlockState>& block : resident_) {
      if (run_turn(*block)) spare_.push_back(std::move(block));
    }
    const bool room = request.cooperative || (launch_.working_bytes < kMaxWorkingBytes / 8 &&
                                              resident_.size() < kMaxResidentBlocks);
    const bool all_wait = std::erase(resident_, nullptr) == 0;
    wanted = std::max<std::size_t>(1, resident_.size() * (all_wait && room ? 2 : 1));
  }
}

}  // namespace workbook::sim
