#include "sim/execution/scheduler.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "sim/execution/barriers.hpp"
#include "sim/execution/checkpoints.hpp"
#include "sim/execution/warp.hpp"

namespace workbook::sim {

Scheduler::Scheduler(LaunchState& launch, Checks& checks)
    : launch_(launch),
      checks_(checks),
      blocks_(launch.request.only_blocks.empty() ? launch.request.grid.count()
                                                 : launch.request.only_blocks.size()),
      capacity_(std::uint64_t{launch.request.target.multiprocessors} *
                std::max(1U, launch.kernel.resident_blocks(launch.request.target,
                                                           launch.request.block.count(),
                                                           launch.request.dynamic_shared_bytes))),
      policy_(launch.request.schedule, blocks_) {}

void Scheduler::run() {
  while (admitted_ < blocks_ || !resident_.empty()) {
    check_budget();
    while (admitted_ < blocks_ && resident_.size() < capacity_) resident_.push_back({admitted_++});
    const std::optional<std::size_t> chosen = choose_block();
    if (!chosen) {
      wake_sleepers();
      continue;
    }
    next_in_turn_ = *chosen;
    if (run_turn(resident_[*chosen])) {
      if (auto& block = resident_[*chosen].block) spare_.push_back(std::move(block));
      // The oldest mostly ends first, and erase takes far longer over that.
      if (*chosen == 0) {
        resident_.pop_front();
      } else {
        resident_.erase(resident_.begin() + static_cast<std::ptrdiff_t>(*chosen));
      }
      turns_since_an_end_ = 0;
      launch_.stopped_clock.reset();
    } else {
      ++next_in_turn_;
    }
  }
}

void Scheduler::run_alone(std::uint64_t block) {
  check_budget();
  Resident resident{block};
  // Otherwise it waits, and later blocks would have their turn.
  if (!run_turn(resident)) throw SpeculationFailed{};
  spare_.push_back(std::move(resident.block));
}

void Scheduler::check_budget() {
  if (launch_.executed < launch_.next_checkpoint) return;
  if (blocks_ <= launch_.budget / launch_.warps_per_block && launch_.executed <= launch_.budget) {
    return pass_checkpoint(launch_, checks_);
  }
  launch_.stop(LaunchStatus::timed_out,
               {FindingKind::timeout,
                fmt::format("{} blocks of {} threads need more than the limit of {} warp "
                            "instructions",
                            blocks_, launch_.request.block.count(), launch_.budget),
                "Is the grid far larger than the work?"});
}

std::optional<std::size_t> Scheduler::choose_block() {
  // Blocks that keep waking each other must not starve the one that they both wait for.
  constexpr std::uint64_t kTurnsBeforeFairness = 1 << 14, kFairTurnEvery = 8;
  const std::uint64_t turns = ++turns_since_an_end_;
  const bool fair = turns > kTurnsBeforeFairness && turns % kFairTurnEvery == 0;
  const std::size_t count = resident_.size();
  const Walk walk = fair ? Walk{count, turns / kFairTurnEvery % count, false}
                         : policy_.blocks(count, next_in_turn_);
  const bool has_room = !spare_.empty() || launch_.working_bytes < kMaxWorkingBytes / 8;
  // A sleeper often waits for many changes, as at a grid barrier, so those that are awake go first.
  std::optional<std::size_t> last_resort;
  for (const bool sleepers : {false, true}) {
    for (std::size_t step = 0; step < count; ++step) {
      const Resident& resident = resident_[walk[step]];
      if (resident.sleeps && !((sleepers || fair) && resident.wait.has_news(*resident.block))) {
        continue;
      }
      if (fair ||
          ((resident.block || has_room) && !policy_.holds_back(resident.index, resident.turns))) {
        return walk[step];
      }
      if (!last_resort) last_resort = walk[step];
    }
  }
  return last_resort;
}

// A wait that looks at the clock never repeats its registers. While nothing else happens, time
// leaps ever further, which ends those that have a deadline. Then it stops, which shows the rest.
void Scheduler::pass_idle_time() {
  constexpr std::uint64_t kLeaps = 10, kFirstLeap = 1001;
  std::uint64_t progress = launch_.global_changes + admitted_ - resident_.size();
  for (const Resident& resident : resident_) progress += resident.block->changes;
  if (std::exchange(progress_, progress) != progress) idle_passes_ = 0;
  launch_.stopped_clock.reset();
  if (idle_passes_ == kLeaps) {
    launch_.stopped_clock = launch_.clock();
  } else {
    launch_.device.clock += kFirstLeap << 4 * idle_passes_++;
  }
}

void Scheduler::wake_sleepers() {
  pass_idle_time();
  std::vector<const BlockState*> stuck;
  for (Resident& resident : resident_) {
    if (resident.wait.is_stuck(*resident.block)) {
      stuck.push_back(resident.block.get());
    } else {
      resident.sleeps = false;
      resident.wait.wake(false);
    }
  }
  if (stuck.size() < resident_.size()) return;
  checks_.announce(event::Deadlocked{stuck, blocks_ - admitted_});
  throw LaunchStopped{LaunchStatus::timed_out};
}

void Scheduler::start(Resident& resident) {
  if (spare_.empty()) spare_.push_back(std::make_unique<BlockState>(launch_));
  resident.block = std::move(spare_.back());
  spare_.pop_back();
  const Launch& request = launch_.request;
  const std::uint64_t flat =
      request.only_blocks.empty() ? resident.index : request.only_blocks[resident.index];
  resident.block->start(flat);
  bool followed = request.profiler != nullptr;
  if (followed && launch_.speculation != nullptr && flat != 0) {
    followed = request.profiler->would_follow(flat);
    if (followed) launch_.speculation->await_turn();
  }
  followed = followed && request.profiler->follows(flat);
  resident.block->profiler = followed ? request.profiler : nullptr;
  checks_.announce(event::BlockStarted{*resident.block});
}

bool Scheduler::run_turn(Resident& resident) {
  if (!resident.block) start(resident);
  if (std::exchange(resident.sleeps, false)) resident.wait.wake(true);
  ++resident.turns;
  try {
    if (!run_rounds(resident)) return false;
  } catch (const BlockAbandoned&) {
    resident.block.reset();
    ++launch_.abandoned_blocks;
  }
  ++launch_.ended_blocks;
  return true;
}

bool Scheduler::run_rounds(Resident& resident) {
  BlockState& block = *resident.block;
  const auto any_warp = [&](Split::State state) {
    return std::any_of(block.warps.begin(), block.warps.end(),
                       [=](const WarpState& warp) { return warp.has(state); });
  };
  while (true) {
    bool live = false, preempted = false;
    const Walk walk = policy_.warps(block.warps.size());
    for (std::size_t step = 0; step < walk.size; ++step) {
      WarpState& warp = block.warps[walk[step]];
      launch_.warp_policy = policy_.next_warp_policy();
      preempted |= !Warp(warp, checks_).run();
      live |= warp.live != 0;
    }
    if (!live) {
      checks_.announce(event::BlockEnded{block});
      return true;
    }
    release_complete_barriers(block, checks_);
    if (preempted) return false;
    if (any_warp(Split::State::ready)) continue;
    if (!any_warp(Split::State::yielded)) {
      break_barrier_deadlock(block, checks_);
      continue;
    }
    resident.sleeps = resident.wait.end_round(block);
    block.begin_polling_round();
    if (resident.sleeps) return false;
  }
}

}  // namespace workbook::sim
