#include "sim/race/detector.hpp"

#include <algorithm>
#include <utility>

#include "sim/race/logged_launches.hpp"

namespace workbook::sim {
namespace {

/// The latest copy that is not ordered before the present task and conflicts with `later`.
const Transfer* racing_transfer(const Shadow& shadow, const StreamHistory& history,
                                const Transfer& later) {
  for (auto next = shadow.transfers.rbegin();
       next != shadow.transfers.rend() && next->id >= history.horizon(); ++next) {
    if ((writes(next->kind) || writes(later.kind)) && next->offset < later.offset + later.bytes &&
        later.offset < next->offset + next->bytes && next->id < history.present().first &&
        !history.ordered(next->id)) {
      return &*next;
    }
  }
  return nullptr;
}

ThreadId owner_of_flags(const Shadow& shadow, const StreamHistory& history,
                        const BlockClocks& clocks) {
  return shadow.phase ? clocks.first() : history.present().first;
}

/// One access of a warp, against the accessors in one array's shadow.
class Comparison {
 public:
  Comparison(Shadow& shadow, const StreamHistory& history, const BlockClocks& clocks,
             const CheckedAccess& access, std::vector<Race>& races)
      : shadow_(shadow),
        history_(history),
        clocks_(clocks),
        access_(access),
        races_(races),
        launch_(history.present().first),
        warp_(clocks.first() + access.first_thread),
        shift_(shadow.cell_shift),
        parts_(access.bytes >> shift_),
        open_(access.footprint.lanes) {}

  void with_transfers() {
    if (shadow_.transfers.empty() || shadow_.transfers.back().id < history_.horizon()) return;
    for (const std::uint32_t lane : EachLane{open_}) {
      const std::uint64_t offset = access_.footprint.offsets[lane];
      if (const Transfer* transfer =
              racing_transfer(shadow_, history_, {0, offset, access_.bytes, access_.kind})) {
        report({transfer->id}, transfer->kind, lane, offset, Race::Excuse::none);
      }
    }
  }

  void with_logs() {
    if (shadow_.launches.empty() || shadow_.launches.back().first < history_.horizon()) return;
    for (const std::uint32_t lane : EachLane{open_}) {
      const std::uint32_t offset = access_.footprint.offsets[lane];
      if (const auto found =
              racing_in_logs(shadow_, history_, access_.kind, {offset, offset + access_.bytes})) {
        meets_unless_ordered(found->accessor, found->kind,
                             conflict_between(found->kind, access_.kind), lane, found->offset);
      }
    }
  }

  void with_table(AccessKind kind) {
    const Conflict conflict = conflict_between(kind, access_.kind);
    const ThreadId horizon = shadow_.phase ? 1 : history_.horizon();
    if (conflict == Conflict::never || shadow_.highest[static_cast<int>(kind)] < horizon) return;
    AccessorTable& table = shadow_.table(kind);
    const Footprint& footprint = access_.footprint;
    if (footprint.contiguous && !shadow_.phase &&
        table.are_all_before(footprint.lowest >> shift_, parts_ * kWarpSize, horizon)) {
      return;
    }
    if (footprint.contiguous && shadow_.phase && parts_ == 1 &&
        conflict != Conflict::within_launch &&
        table.are_own_or_past(footprint.lowest >> shift_, warp_, clocks_.barrier_epoch()) &&
        !table.have_older(footprint.lowest >> shift_, kWarpSize)) {
      return;
    }
    for (std::uint32_t part = 0; part < parts_; ++part) {
      for (const std::uint32_t lane : EachLane{open_}) {
        const std::uint64_t cell = std::uint64_t{footprint.offsets[lane] >> shift_} + part;
        if (!meets(table.newest(cell), kind, conflict, lane, cell) &&
            table.first_older(cell) != 0) {
          with_older(table, kind, conflict, lane, cell);
        }
      }
    }
  }

  /// Lanes of one instruction are not ordered with each other.
  void within_itself() {
    const Footprint& footprint = access_.footprint;
    if (access_.kind != AccessKind::write || footprint.contiguous) return;
    const AccessorTable& table = shadow_.table(access_.kind);
    // The highest lane to write a cell is its newest accessor now, unless the cell is closed.
    LaneMask shared = 0;
    for (const std::uint32_t lane : EachLane{footprint.lanes}) {
      const ThreadId last = table.newest(footprint.offsets[lane] >> shift_).thread;
      if (last != warp_ + lane && warp_of(last) == warp_) {
        shared |= lane_bit(lane) | lane_bit(last - warp_);
      }
    }
    while (shared != 0) {
      const LaneMask same =
          lanes_matching(shared, [&](std::uint32_t lane) { return footprint.offsets[lane]; });
      const Accessor first = accessor(first_lane(same));
      for (const std::uint32_t lane : EachLane{same & (same - 1) & open_}) {
        report(first, access_.kind, lane, footprint.offsets[lane], excuse_for(access_.kind, lane));
      }
      shared &= ~same;
    }
  }

 private:
  Accessor accessor(std::uint32_t lane) const {
    return {warp_ + lane, access_.site, clocks_.now()};
  }

  [[gnu::noinline]] void with_older(AccessorTable& table, AccessKind kind, Conflict conflict,
                                    std::uint32_t lane, std::uint64_t cell) {
    // Many threads read one total, and those that share a clock share the answer.
    const SparseClock& far = clocks_.far_clock(access_.first_thread + lane);
    Shadow::Cleared& cleared = shadow_.cleared;
    bool can_share = conflict == Conflict::unordered && !writes(access_.kind);
    if (can_share && cleared.table == &table && cleared.cell == cell &&
        cleared.version == table.version() && cleared.block == clocks_.first() &&
        cleared.far.is_identical_to(far)) {
      return;
    }
    for (AccessorTable::Place place = table.first_older(cell); place != 0;
         place = table.next(place)) {
      const Accessor older = table.at(place);
      if (meets(older, kind, conflict, lane, cell)) return;
      // Lanes that rely on running in step have just run.
      if (conflict == Conflict::within_warp && warp_of(older.thread) != warp_) return;
      can_share &=
          block_of(older.thread) != clocks_.first() || older.epoch < clocks_.barrier_epoch();
    }
    if (can_share) cleared = {&table, cell, table.version(), clocks_.first(), far};
    // Whatever would race with those now races with this write.
    if (access_.kind == AccessKind::write) {
      while (table.first_older(cell) != 0) table.remove_after(cell, 0);
    }
  }

  /// Reports the race, if there is one. True if there is no need to look further.
  bool meets(const Accessor& earlier, AccessKind kind, Conflict conflict, std::uint32_t lane,
             std::uint64_t cell) {
    const bool same_block = block_of(earlier.thread) == clocks_.first();
    if (!same_block && (shadow_.phase || earlier.thread < history_.horizon())) return false;
    if (same_block && conflict != Conflict::within_launch &&
        clocks_.is_ordered(earlier, access_.first_thread + lane)) {
      return false;
    }
    return meets_unless_ordered(earlier, kind, conflict, lane, cell << shift_);
  }

  [[gnu::noinline]] bool meets_unless_ordered(const Accessor& earlier, AccessKind kind,
                                              Conflict conflict, std::uint32_t lane,
                                              std::uint64_t offset) {
    const std::uint32_t thread = access_.first_thread + lane;
    const bool same_block = block_of(earlier.thread) == clocks_.first();
    if (earlier.thread < launch_) {
      if (history_.ordered(earlier)) return false;
    } else if (conflict != Conflict::within_launch) {
      if (!same_block && clocks_.is_ordered(earlier, thread)) {
        if (access_.kind == AccessKind::read && !clocks_.is_confirmed(earlier, thread)) {
          report(earlier, kind, lane, offset, Race::Excuse::unfenced_reader);
        }
        return false;
      }
      const auto has_seen = [&](std::uint64_t at) {
        return clocks_.has_seen_signal(earlier.thread, access_.array_address + at, thread);
      };
      if (is_strong(kind) && writes(kind) &&
          (has_seen(offset) || has_seen(access_.footprint.offsets[lane]))) {
        return false;
      }
    }
    if (conflict == Conflict::between_blocks && same_block) return false;
    if (conflict == Conflict::unless_flag || conflict == Conflict::within_warp) {
      if (!is_volatile_misused(earlier, kind, conflict, lane)) return false;
    }
    report(earlier, kind, lane, offset, excuse_for(kind, lane));
    return true;
  }

  bool is_volatile_misused(const Accessor& earlier, AccessKind kind, Conflict conflict,
                           std::uint32_t lane) const {
    const auto flag = shadow_.flags.find(access_.footprint.offsets[lane]);
    const bool is_flag = flag != shadow_.flags.end() &&
                         shadow_.flags_of == owner_of_flags(shadow_, history_, clocks_);
    if (warp_of(earlier.thread) != warp_) return conflict == Conflict::unless_flag && !is_flag;
    // Of lanes that store at one instruction, any may win.
    if (kind == access_.kind) return !is_flag && earlier.site != access_.site;
    return !is_flag || !flag->second;
  }

  Race::Excuse excuse_for(AccessKind kind, std::uint32_t lane) const {
    return kind == access_.kind && has_lane(access_.unchanged, lane) ? Race::Excuse::same_value
                                                                     : Race::Excuse::none;
  }

  void report(const Accessor& earlier, AccessKind kind, std::uint32_t lane, std::uint64_t offset,
              Race::Excuse excuse) {
    if (excuse == Race::Excuse::none) open_ &= ~lane_bit(lane);
    races_.push_back({earlier, accessor(lane), kind, access_.kind, offset, excuse});
  }

  Shadow& shadow_;
  const StreamHistory& history_;
  const BlockClocks& clocks_;
  const CheckedAccess& access_;
  std::vector<Race>& races_;
  const ThreadId launch_, warp_;
  const std::uint32_t shift_, parts_;
  LaneMask open_;  // The lanes that have met no race yet.
};

}  // namespace

void RaceDetector::begin_launch(const StreamOrder& order, Dim3 grid, Dim3 block,
                                Scope ordering_scope, FastPaths fast_paths) {
  history.begin(order, grid, block);
  ordering_scope_ = ordering_scope;
  fast_paths_ = fast_paths;
  is_exact = true;
  clean_phases_.clear();
  // Where fences may order any two threads, a read takes far less room in the log than in a table.
  max_log_bytes_ = std::size_t{ordering_scope == Scope::device ? 512U : 16U} << 20;
}

void RaceDetector::begin_phase(Shadow& shadow, const BlockClocks& clocks, std::uint64_t array) {
  SharedPhase& phase = *shadow.phase;
  phase.block = clocks.first();
  phase.barrier_epoch = clocks.barrier_epoch();
  phase.repeats = fast_paths_ == FastPaths::on && !shares_tables;
  phase.step = phase.repeats ? clean_phases_.start_of(array) : CleanPhases::kNone;
  phase.logs_atomics = false;
  phase.writes.clear();
  phase.logged_reads.clear();
  shadow.reads.clear();
  shadow.highest = {};
}

void RaceDetector::catch_up(Shadow& shadow, const BlockClocks& clocks) {
  SharedPhase& phase = *shadow.phase;
  const Epoch epoch = clocks.barrier_epoch();
  clean_phases_.retrace(phase.step, [&](CleanPhases::Access access, const Footprint& footprint) {
    const WarpRecord made{{clocks.first() + access.first_thread, access.site, epoch},
                          epoch,
                          access.kind,
                          access.bytes};
    shadow.narrow_cells_to(access.bytes);
    if (!writes(access.kind)) return log_read(shadow, clocks, made, footprint);
    is_exact &= record(shadow, history, ordering_scope_, made, footprint);
    phase.writes.add(access.first_thread / kWarpSize, epoch,
                     {footprint.lowest, footprint.highest + access.bytes});
    phase.knows_safe_reads = 0;
  });
}

void RaceDetector::check_and_learn(Shadow& shadow, const BlockClocks& clocks,
                                   const CheckedAccess& access) {
  SharedPhase& phase = *shadow.phase;
  if (std::exchange(phase.repeats, false)) catch_up(shadow, clocks);
  const CleanPhases::Step last = std::exchange(phase.step, CleanPhases::kNone);
  const std::size_t known_races = races.size();
  check(shadow, clocks, access);
  if (races.size() == known_races && !is_strong(access.kind) && is_in_first_epoch(clocks)) {
    phase.step = clean_phases_.add(last, step_of(access), access.footprint);
  }
}

void RaceDetector::make_room_in_log(Shadow& shadow, const BlockClocks& clocks) {
  const std::size_t bytes = shadow.reads.bytes();
  if (bytes > max_log_bytes_ + shadow.bytes) return flush(shadow, &clocks);
  shadow.charged_log_bytes = bytes + bytes / 8;
  shadow.log_charge.set(2 * shadow.charged_log_bytes);  // With its room to grow.
}

void RaceDetector::flush(Shadow& shadow, const BlockClocks* clocks) {
  const bool can_skip = shadow.phase && fast_paths_ == FastPaths::on;
  is_exact &= record_logged_reads(shadow, history, ordering_scope_,
                                  can_skip ? clocks->settled_epochs() : PerWarp<Epoch>{});
}

void RaceDetector::check_fully(Shadow& shadow, const BlockClocks& clocks,
                               const CheckedAccess& access) {
  SharedPhase* const phase = fast_paths_ == FastPaths::on ? shadow.phase.get() : nullptr;
  const std::uint32_t warp = access.first_thread / kWarpSize;
  const ByteRange range = range_of(access);
  const std::optional<ByteRange> free_of_writes =
      phase != nullptr && !is_strong(access.kind)
          ? phase->writes.ordered_around(clocks, warp, range)
          : std::nullopt;
  // Atomics alone cannot race either, so the log may hold those instead of reads.
  const bool logs_atomic =
      !shares_tables && phase != nullptr && access.kind == AccessKind::atomic_write;
  const bool log_changes_kind =
      phase != nullptr && std::exchange(phase->logs_atomics, logs_atomic) != logs_atomic;
  if (log_changes_kind ||
      (writes(access.kind) && !logs_atomic && !shadow.reads.empty() &&
       (phase != nullptr ? !phase->logged_reads.ordered_around(clocks, warp, range)
                         : shadow.highest_logged >= history.horizon()))) {
    flush(shadow, &clocks);
  }

  shadow.narrow_cells_to(access.bytes);
  Comparison comparison(shadow, history, clocks, access, races);
  comparison.with_transfers();
  for (std::uint32_t kind = 0; kind < kAccessKinds; ++kind) {
    if (shadow.highest[kind] == 0 || (free_of_writes && writes(AccessKind(kind)))) continue;
    comparison.with_table(AccessKind(kind));
  }
  comparison.with_logs();

  const WarpRecord recorded = record_of(clocks, access);
  if (!is_strong(access.kind) && !writes(access.kind)) {
    log_read(shadow, clocks, recorded, access.footprint);
    if (fast_paths_ == FastPaths::off) flush(shadow, &clocks);
    if (!free_of_writes) return;
    phase->knows_safe_reads |= lane_bit(warp);
    phase->safe_reads[warp] = *free_of_writes;
    return;
  }
  if (logs_atomic) {
    log_read(shadow, clocks, recorded, access.footprint);
  } else {
    is_exact &= record(shadow, history, ordering_scope_, recorded, access.footprint,
                       free_of_writes.has_value());
  }
  comparison.within_itself();
  if (!writes(access.kind)) return;
  shadow.highest_writer = std::max(shadow.highest_writer, recorded.first.thread);
  if (phase == nullptr) return;
  phase->writes.add(warp, clocks.now(), range);
  phase->knows_safe_reads = 0;
}

void RaceDetector::note_flags(Shadow& shadow, const BlockClocks& clocks, const Footprint& footprint,
                              bool polls) const {
  const ThreadId owner = owner_of_flags(shadow, history, clocks);
  if (std::exchange(shadow.flags_of, owner) != owner) shadow.flags.clear();
  for (const std::uint32_t lane : EachLane{footprint.lanes}) {
    shadow.flags[footprint.offsets[lane]] |= polls;
  }
}

std::optional<Race> RaceDetector::check_transfer(Shadow& shadow, const Transfer& transfer,
                                                 bool remember) {
  if (transfer.bytes == 0) return std::nullopt;
  if (writes(transfer.kind) && shadow.highest_logged >= history.horizon()) flush(shadow, nullptr);
  const auto with_threads = [&]() -> std::optional<Race> {
    const std::uint32_t shift = shadow.cell_shift;
    const std::uint64_t last = (transfer.offset + transfer.bytes - 1) >> shift;
    for (std::uint32_t index = 0; index < kAccessKinds; ++index) {
      const auto kind = AccessKind(index);
      if (conflict_between(kind, transfer.kind) == Conflict::never) continue;
      if (shadow.highest[index] < history.horizon()) continue;
      const AccessorTable& table = shadow.table(kind);
      for (std::uint64_t cell = transfer.offset >> shift; cell <= last; ++cell) {
        Accessor earlier = table.newest(cell);
        for (auto place = table.first_older(cell); place != 0 && history.ordered(earlier);
             place = table.next(place)) {
          earlier = table.at(place);
        }
        if (history.ordered(earlier)) continue;
        return Race{earlier, {transfer.id}, kind, transfer.kind, cell << shift};
      }
    }
    return std::nullopt;
  };
  std::optional<Race> race = with_threads();
  if (const auto found =
          race ? std::nullopt : racing_in_logs(shadow, history, transfer.kind, transfer.reach())) {
    race = {found->accessor, {transfer.id}, found->kind, transfer.kind, found->offset};
  }
  if (const Transfer* earlier = race ? nullptr : racing_transfer(shadow, history, transfer)) {
    race = {{earlier->id},
            {transfer.id},
            earlier->kind,
            transfer.kind,
            std::max(earlier->offset, transfer.offset)};
  }
  if (!remember) return race;

  constexpr std::size_t kRememberedTransfers = 1 << 12;
  std::vector<Transfer>& transfers = shadow.transfers;
  if (transfers.size() == 2 * kRememberedTransfers) {
    transfers.erase(transfers.begin(), transfers.begin() + kRememberedTransfers);
  }
  transfers.push_back(transfer);
  if (writes(transfer.kind)) shadow.highest_writer = std::max(shadow.highest_writer, transfer.id);
  return race;
}

}  // namespace workbook::sim
