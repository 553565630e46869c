// Finds races: overlapping accesses, one a write and not both atomic, that nothing orders.
// It judges by ordering, not by the schedule that happened to run.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>

#include "sim/base/lanes.hpp"
#include "sim/race/block_order.hpp"
#include "sim/race/shadow.hpp"
#include "sim/race/stream_history.hpp"

namespace workbook::sim {

struct Race {
  Accessor earlier, later;
  AccessClass earlier_type, later_type;
  std::uint64_t offset = 0;
  bool same_value = false;  ///< Both only store the same value.
};

/// What the lanes of a warp do to one array in one instruction.
struct RacingAccess {
  AccessClass type;
  bool shared;
  Site site;
  std::uint32_t first_thread;
  LaneMask lanes;
  std::uint32_t bytes;
  const PerLane<std::uint32_t>& offsets;
  LaneMask unchanged = 0;   ///< The lanes that stored the value that was there.
  bool contiguous = false;  ///< All 32 lanes, each just after the one before.
  std::uint64_t array_address = 0;
};

class RaceChecker {
 public:
  using Report = std::function<void(const Race&)>;

  /// With `barriers_only`, nothing but whole-block barriers orders the launch's threads.
  RaceChecker(const StreamHistory& history, bool barriers_only,
              FastPaths fast_paths = FastPaths::on)
      : history_(history), barriers_only_(barriers_only), fast_paths_(fast_paths) {}

  /// Reports at most one race for each lane, and remembers the access.
  template <typename OnRace>
  void check(Shadow& shadow, const BlockOrder& order, const RacingAccess& access,
             const OnRace& on_race) const {
    if (access.shared && access.type == AccessClass::read && can_defer(shadow, order))
      return defer(shadow, order, access);
    RaceChecker(*this).check_now(shadow, order, RacingAccess(access), on_race);
  }

  /// Between two barriers most shared arrays are only read, and reads alone cannot race.
  bool can_defer(const Shadow& shadow, const BlockOrder& order) const {
    constexpr std::size_t kMaxDeferredReads = 1 << 13;
    const auto settled = [&](AccessClass type) {
      const Accessor& latest = shadow.latest[static_cast<int>(type)];
      return latest.thread < order.first() || latest.time < order.now();
    };
    return barriers_only_ && fast_paths_ == FastPaths::on && settled(AccessClass::write) &&
           settled(AccessClass::atomic_write) &&
           (shadow.deferred_reads.size() < kMaxDeferredReads ||
            shadow.deferred_time != order.now());
  }
  static void defer(Shadow& shadow, const BlockOrder& order, const RacingAccess& access) {
    if (shadow.deferred_time != order.now()) shadow.deferred_reads.clear();
    shadow.deferred_time = order.now();
    DeferredRead& read = shadow.deferred_reads.emplace_back(
        order.first() + access.first_thread, access.site, access.lanes, access.bytes);
    const std::uint32_t* offsets = access.offsets.data();
    write_lanes<std::uint32_t>(&read.offsets, kAllLanes,
                               [=](std::uint32_t lane) { return offsets[lane]; });
  }

 private:
  [[gnu::noinline]] void check_now(Shadow& shadow, const BlockOrder& order,
                                   const RacingAccess& access, const Report& report) const;

  const StreamHistory& history_;
  bool barriers_only_;
  FastPaths fast_paths_;
};

/// Judges the present work of `history`, a copy or an access by the host, against earlier work.
std::optional<Race> race_of_transfer(const Shadow& shadow, const StreamHistory& history,
                                     const Transfer& transfer);
void remember_transfer(Shadow& shadow, const Transfer& transfer);

}  // namespace workbook::sim
