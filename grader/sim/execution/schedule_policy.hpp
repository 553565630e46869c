// The choices that make one schedule differ from another.
#pragma once

#include <cstdint>
#include <random>

#include "device/schedule.hpp"
#include "sim/machine/launch_state.hpp"

namespace workbook::sim {

/// Visits `size` things once each, going round from `first`.
struct Walk {
  std::size_t size, first;
  bool backwards;

  std::size_t operator[](std::size_t step) const {
    const std::size_t at = backwards ? first + size - step : first + step;
    return at < size ? at : at - size;
  }
};

class SchedulePolicy {
 public:
  SchedulePolicy(Schedule schedule, std::uint64_t blocks)
      : kind_(schedule.kind()), random_(schedule.seed * kGradedSchedules + schedule.number) {
    if (kind_ != Schedule::Kind::random) return;
    // Not the last, which nothing could overtake.
    held_block_ = pick(blocks > 1 ? blocks - 1 : 1);
    turns_before_holding_ = pick(3);
  }

  /// The order in which to offer the turn to the resident blocks, oldest first. The last turn went
  /// to the one before `next`.
  Walk blocks(std::size_t resident, std::size_t next) {
    return walk(resident, kind_ == Schedule::Kind::interleaved && next < resident ? next : 0);
  }
  Walk warps(std::size_t count) { return walk(count, 0); }

  /// Whether this block runs only when no other can.
  bool holds_back(std::uint64_t block, std::uint64_t turns_had) const {
    return block == held_block_ && turns_had >= turns_before_holding_;
  }

  WarpPolicy next_warp_policy() {
    switch (kind_) {
      case Schedule::Kind::in_order:
        return {};
      case Schedule::Kind::reversed:
        return {.lane_order = kWarpSize - 1, .taken_first = true};
      case Schedule::Kind::interleaved:
        return {.preempts = true};
      default:
        return {.lane_order = static_cast<std::uint8_t>(pick(kWarpSize)),
                .taken_first = pick(2) == 0,
                .preempts = pick(4) != 0,
                .drifts = true};
    }
  }

 private:
  // The standard fixes this engine's numbers, but not those of its distributions.
  std::uint64_t pick(std::uint64_t choices) { return random_() % choices; }

  Walk walk(std::size_t size, std::size_t first) {
    if (kind_ == Schedule::Kind::reversed) return {size, size - 1, true};
    if (kind_ == Schedule::Kind::random) return {size, pick(size), pick(2) == 0};
    return {size, first, false};
  }

  Schedule::Kind kind_;
  std::mt19937_64 random_;
  std::uint64_t held_block_ = UINT64_MAX, turns_before_holding_ = 0;
};

}  // namespace workbook::sim
