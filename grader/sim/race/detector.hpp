// Finds races: overlapping accesses that conflict, and that nothing orders. It judges by
// happens-before, not by the schedule that happened to run. docs/how-it-works.md has the design.
#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <vector>

#include "sim/base/fast_paths.hpp"
#include "sim/race/recorder.hpp"

namespace workbook::sim {

struct Race {
  enum class Excuse : std::uint8_t {
    none,
    same_value,       ///< Both only store the same value.
    unfenced_reader,  ///< They are ordered, but the reader's side has no fence.
  };

  Accessor earlier, later;
  AccessKind earlier_kind, later_kind;
  std::uint64_t offset = 0;
  Excuse excuse = Excuse::none;
};

struct CheckedAccess {
  AccessKind kind;
  Site site;
  std::uint32_t first_thread;
  std::uint32_t bytes;
  const Footprint& footprint;
  LaneMask unchanged = 0;  ///< The lanes that stored the value that was there.
  std::uint64_t array_address = 0;
};

class RaceDetector {
 public:
  /// `ordering_scope` is the widest that the kernel can order, but for barriers of a whole block.
  void begin_launch(const StreamOrder& order, Dim3 grid, Dim3 block, Scope ordering_scope,
                    FastPaths fast_paths);

  /// Remembers the access, and adds to `races` at most one without excuse for each lane.
  void check(Shadow& shadow, const BlockClocks& clocks, const CheckedAccess& access) {
    if (SharedPhase* const phase = shadow.phase.get()) {
      if (phase->block != clocks.first() || phase->barrier_epoch != clocks.barrier_epoch())
          [[unlikely]] {
        begin_phase(shadow, clocks, access.array_address);
      }
      if (phase->repeats && repeats_clean_phase(*phase, clocks, access)) return;
      if (phase->step != CleanPhases::kNone)
        return check_and_learn(shadow, clocks, CheckedAccess(access));
    }
    if (is_strong(access.kind) || writes(access.kind) || !is_plainly_safe(shadow, access)) {
      return check_fully(shadow, clocks, CheckedAccess(access));
    }
    log_read(shadow, clocks, record_of(clocks, access), access.footprint);
  }

  /// A strong read tests these words, and so they are flags.
  void note_flags(Shadow& shadow, const BlockClocks& clocks, const Footprint& footprint,
                  bool polls) const;

  /// Judges the present task, a copy or an access by the host, against earlier ones.
  std::optional<Race> check_transfer(Shadow& shadow, const Transfer& transfer, bool remember);

  StreamHistory history;
  std::vector<Race> races;
  /// Another check reads a shared array's tables, so every write must go straight to them.
  bool shares_tables = false;
  bool is_exact = true;  ///< False once the launch has passed kMaxOlderAccessors.

 private:
  static ByteRange range_of(const CheckedAccess& access) {
    return {access.footprint.lowest, access.footprint.highest + access.bytes};
  }
  static WarpRecord record_of(const BlockClocks& clocks, const CheckedAccess& access) {
    return {{clocks.first() + access.first_thread, access.site, clocks.now()},
            clocks.barrier_epoch(),
            access.kind,
            static_cast<std::uint8_t>(access.bytes)};
  }

  static CleanPhases::Access step_of(const CheckedAccess& access) {
    return {access.site, static_cast<std::uint16_t>(access.first_thread), access.kind,
            static_cast<std::uint8_t>(access.bytes)};
  }
  /// Then nothing has ordered the threads since the barrier, and only the accesses decide.
  static bool is_in_first_epoch(const BlockClocks& clocks) {
    return clocks.now() == clocks.barrier_epoch();
  }

  bool repeats_clean_phase(SharedPhase& phase, const BlockClocks& clocks,
                           const CheckedAccess& access) {
    if (!is_in_first_epoch(clocks)) return false;
    const CleanPhases::Step next =
        clean_phases_.follow(phase.step, step_of(access), access.footprint);
    if (next == CleanPhases::kNone) return false;
    phase.step = next;
    return true;
  }

  /// For a plain read: true if no write can be unordered with it.
  bool is_plainly_safe(const Shadow& shadow, const CheckedAccess& access) const {
    if (fast_paths_ == FastPaths::off) return false;
    if (!shadow.phase) return shadow.highest_writer < history.horizon();
    const SharedPhase& phase = *shadow.phase;
    const std::uint32_t warp = access.first_thread / kWarpSize;
    return phase.writes.empty() || (has_lane(phase.knows_safe_reads, warp) &&
                                    phase.safe_reads[warp].contains(range_of(access)));
  }

  void log_read(Shadow& shadow, const BlockClocks& clocks, const WarpRecord& read,
                const Footprint& footprint) {
    shadow.reads.add(read, footprint);
    if (shadow.phase) {
      shadow.phase->logged_reads.add(warp_in_block(read.first.thread), read.first.epoch,
                                     {footprint.lowest, footprint.highest + read.bytes});
    } else {
      shadow.highest_logged = std::max(shadow.highest_logged, read.first.thread);
    }
    if (shadow.reads.bytes() > std::min(shadow.charged_log_bytes, max_log_bytes_ + shadow.bytes))
        [[unlikely]]
      make_room_in_log(shadow, clocks);
  }

  [[gnu::noinline]] void begin_phase(Shadow& shadow, const BlockClocks& clocks,
                                     std::uint64_t array);
  /// For an access with which no clean phase goes on. If it meets no race, one now does.
  [[gnu::noinline]] void check_and_learn(Shadow& shadow, const BlockClocks& clocks,
                                         const CheckedAccess& access);
  /// Remembers the accesses that the phase has passed over.
  void catch_up(Shadow& shadow, const BlockClocks& clocks);
  [[gnu::noinline]] void check_fully(Shadow& shadow, const BlockClocks& clocks,
                                     const CheckedAccess& access);
  [[gnu::noinline]] void make_room_in_log(Shadow& shadow, const BlockClocks& clocks);
  /// Records the logged reads. A shared array needs the `clocks` of its block.
  [[gnu::noinline]] void flush(Shadow& shadow, const BlockClocks* clocks);

  CleanPhases clean_phases_;
  Scope ordering_scope_ = Scope::thread;
  FastPaths fast_paths_ = FastPaths::on;
  std::size_t max_log_bytes_ = 0;
};

}  // namespace workbook::sim
