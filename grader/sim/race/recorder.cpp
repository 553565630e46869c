// An accessor may be dropped in two cases. A later one of its kind is ordered after it: whatever
// would race with it then races with that one. Or two others lie further apart than anything in the
// kernel can order: whatever comes then races with one of those. So a kernel with only
// __syncthreads() keeps two accessors for a cell, and one with fences keeps all that it must.
#include "sim/race/recorder.hpp"

#include <algorithm>

#include "sim/base/vectorised.hpp"

namespace workbook::sim {
namespace {

/// The narrowest scope that holds two different threads of one launch.
Scope scope_between(ThreadId a, ThreadId b) {
  if (block_of(a) != block_of(b)) return Scope::device;
  return warp_of(a) != warp_of(b) ? Scope::block : Scope::warp;
}

class Recording {
 public:
  Recording(Shadow& shadow, const StreamHistory& history, Scope ordering_scope,
            const WarpRecord& access)
      : table_(shadow.table(access.kind)),
        history_(history),
        task_(history.task_of(access.first.thread)),
        access_(access),
        shared_(shadow.phase != nullptr),
        task_is_over_(&task_ != &history.present()),
        ordering_scope_(shared_ ? std::min(ordering_scope, Scope::block) : ordering_scope) {}

  bool is_exact() const { return exact_; }

  void touch(const Footprint& footprint, std::uint32_t shift) {
    if (table_.is_all_touched()) return;
    for (const std::uint32_t lane : EachLane{footprint.bounding_lanes()})
      table_.touch(footprint.offsets[lane] >> shift);
  }

  /// For 32 cells in a row. False, with nothing done, if some accessor there must stay.
  bool add_warp(std::uint64_t cell, bool table_is_stale) {
    if (!table_is_stale &&
        !(shared_ ? table_.are_own_or_past(cell, access_.first.thread, access_.barrier_epoch)
                  : table_.are_all_before(cell, kWarpSize, task_.horizon))) {
      return false;
    }
    table_.set_newest_of_warp(cell, access_.first);
    return true;
  }

  void add(std::uint64_t cell, std::uint32_t lane) {
    if (table_.is_closed(cell, task_.first)) return;
    const Accessor added{access_.first.thread + lane, access_.first.site, access_.first.epoch};
    const Accessor displaced = table_.newest(cell);
    table_.set_newest(cell, added);
    if (!is_superseded(displaced, added.thread)) keep_older(cell, displaced, added.thread);
  }

 private:
  /// It goes by what needs no clock, since a logged read is recorded after its block has gone.
  bool is_superseded(const Accessor& earlier, ThreadId by) const {
    if (block_of(earlier.thread) == block_of(by)) {
      return earlier.thread == by || earlier.epoch < access_.barrier_epoch || task_is_over_;
    }
    if (shared_ || earlier.thread < task_.horizon) return true;
    // To later tasks, one thread of a launch is as good as another.
    if (earlier.thread >= task_.first) return task_is_over_;
    return history_.is_in_same_stream(earlier.thread, task_) &&
           history_.kinship_of(earlier) == Kinship::ordered;
  }

  void keep_older(std::uint64_t cell, const Accessor& displaced, ThreadId added) {
    using Place = AccessorTable::Place;
    Place head = table_.first_older(cell);
    for (; head != 0 && is_superseded(table_.at(head), added); head = table_.first_older(cell)) {
      table_.remove_after(cell, 0);
    }
    if (displaced.thread < task_.first) return keep_of_other_task(cell, displaced, added);
    if (head != 0 && table_.at(head).thread >= task_.first) {
      const Scope to_head = scope_between(added, table_.at(head).thread);
      const Scope to_displaced = scope_between(added, displaced.thread);
      const bool is_full = table_.older_count() >= kMaxOlderAccessors;
      const bool is_enough = std::max(to_head, to_displaced) > ordering_scope_;
      if (is_enough || is_full) {
        exact_ &= is_enough;
        if (to_displaced > to_head) table_.replace(head, displaced);
        // Volatile accesses need their latest accessors, to tell lanes that run in step.
        if (is_enough && std::max(to_head, to_displaced) == Scope::device &&
            !is_volatile(access_.kind)) {
          table_.close(cell);
        }
        return;
      }
    }
    table_.push_older(cell, displaced);
  }

  /// Each stream that is not ordered with the others needs one accessor, its latest.
  [[gnu::noinline]] void keep_of_other_task(std::uint64_t cell, const Accessor& displaced,
                                            ThreadId added) {
    const Task& its_task = history_.task_of(displaced.thread);
    for (AccessorTable::Place kept = 0, place = table_.first_older(cell); place != 0;) {
      const Accessor older = table_.at(place);
      const AccessorTable::Place next = table_.next(place);
      if (is_superseded(older, added) || history_.is_in_same_stream(older.thread, its_task)) {
        table_.remove_after(cell, kept);
      } else {
        kept = place;
      }
      place = next;
    }
    table_.push_older(cell, displaced);
  }

  AccessorTable& table_;
  const StreamHistory& history_;
  const Task& task_;
  const WarpRecord& access_;
  const bool shared_, task_is_over_;
  const Scope ordering_scope_;
  bool exact_ = true;
};

bool record_access(Shadow& shadow, const StreamHistory& history, Scope ordering_scope,
                   const WarpRecord& access, const Footprint& footprint, bool follows_all) {
  if (history.is_forgotten(access.first.thread)) return true;
  shadow.narrow_cells_to(access.bytes);
  const std::uint32_t shift = shadow.cell_shift, parts = access.bytes >> shift;
  ThreadId& highest = shadow.highest[static_cast<int>(access.kind)];
  Recording recording(shadow, history, ordering_scope, access);
  recording.touch(footprint, shift);
  if (!footprint.contiguous || parts != 1 ||
      !recording.add_warp(footprint.lowest >> shift, follows_all || highest == 0)) {
    for (std::uint32_t part = 0; part < parts; ++part) {
      for (const std::uint32_t lane : EachLane{footprint.lanes}) {
        recording.add(std::uint64_t{footprint.offsets[lane] >> shift} + part, lane);
      }
    }
  }
  highest = std::max(highest, access.first.thread);
  return recording.is_exact();
}

}  // namespace

bool record(Shadow& shadow, const StreamHistory& history, Scope ordering_scope,
            const WarpRecord& access, const Footprint& footprint, bool follows_all) {
  static const auto quickest = vectorised<record_access>(FastPaths::on);
  return quickest(shadow, history, ordering_scope, access, footprint, follows_all);
}

bool record_logged_reads(Shadow& shadow, const StreamHistory& history, Scope ordering_scope,
                         const PerWarp<Epoch>& settled) {
  bool exact = true;
  shadow.reads.drain([&](const WarpRecord& read, const Footprint& footprint) {
    if (read.first.epoch < settled[warp_in_block(read.first.thread)]) return;
    exact &= record(shadow, history, ordering_scope, read, footprint);
  });
  shadow.highest_logged = 0;
  if (shadow.phase) shadow.phase->logged_reads.clear();
  return exact;
}

}  // namespace workbook::sim
