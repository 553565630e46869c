// All that the race detector remembers of one array.
#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <memory>
#include <unordered_map>
#include <vector>

#include "sim/race/accessor_table.hpp"
#include "sim/race/clean_phases.hpp"
#include "sim/race/launch_accesses.hpp"
#include "sim/race/range_summary.hpp"
#include "sim/race/read_log.hpp"

namespace workbook::sim {

/// A copy or a fill, which is one accessor for a whole range.
struct Transfer {
  ThreadId id = 0;
  std::uint64_t offset = 0, bytes = 0;
  AccessKind kind = AccessKind::read;

  Reach reach() const {
    return {static_cast<std::uint32_t>(offset), static_cast<std::uint32_t>(offset + bytes)};
  }
};

/// A launch whose accesses are in a log of their own, and not in the tables.
struct LoggedLaunch {
  ThreadId first = 0;
  std::shared_ptr<ArrayAccesses> accesses;
  std::size_t bytes = 0;
};

/// What a shared array has seen since its block's last barrier. All before that is ordered.
struct SharedPhase {
  ThreadId block = 0;
  Epoch barrier_epoch = 0;
  /// How far it has come along a clean phase. While it `repeats` one, nothing else is kept.
  CleanPhases::Step step = CleanPhases::kNone;
  bool repeats = false;
  RangeSummary writes, logged_reads;
  bool logs_atomics = false;  ///< The log has only those, and no reads.
  /// For each warp in `knows_safe_reads`, a range in which no write is unordered with it.
  std::uint32_t knows_safe_reads = 0;
  PerWarp<ByteRange> safe_reads;
};

struct Shadow {
  Shadow(std::uint64_t bytes, bool shared)
      : bytes(bytes), phase(shared ? std::make_unique<SharedPhase>() : nullptr) {}
  Shadow(const Array& array, MemoryBudget* budget)
      : Shadow(array.bytes, array.space == MemorySpace::shared) {
    log_charge = MemoryCharge(budget, kRaceRecord, array.name);
  }

  /// A cell is as wide as the narrowest access so far.
  void narrow_cells_to(std::uint32_t access_bytes) {
    if (access_bytes >= 1U << cell_shift) return;
    const std::uint32_t by = cell_shift - std::countr_zero(access_bytes);
    cell_shift -= by;
    for (const auto& table : tables) {
      if (table) table->split_cells(by, cells());
    }
  }
  std::uint64_t cells() const { return (bytes >> cell_shift) + 1; }
  AccessorTable& table(AccessKind kind) {
    auto& table = tables[static_cast<int>(kind)];
    if (!table) table = new_table();
    return *table;
  }
  [[gnu::noinline]] std::unique_ptr<AccessorTable> new_table() const {
    return std::make_unique<AccessorTable>(cells(), log_charge.another(kRaceRecord));
  }

  const std::uint64_t bytes;
  const std::unique_ptr<SharedPhase> phase;  ///< Of a shared array only.
  ReadLog reads;
  std::size_t charged_log_bytes = 0;
  MemoryCharge log_charge;
  /// The highest id of any accessor that wrote, and that is in the log.
  ThreadId highest_writer = 0, highest_logged = 0;
  std::vector<Transfer> transfers;     ///< Oldest first.
  std::vector<LoggedLaunch> launches;  ///< Likewise.
  std::size_t bytes_of_launches = 0;

  std::uint32_t cell_shift = 5;
  std::array<std::unique_ptr<AccessorTable>, kAccessKinds> tables;
  /// The highest id in each table, or 0: enough to pass over most of them.
  std::array<ThreadId, kAccessKinds> highest{};

  /// The last list of older accessors in which a read met no race, and what that rested on.
  struct Cleared {
    const AccessorTable* table = nullptr;
    std::uint64_t cell = 0, version = 0;
    ThreadId block = 0;
    SparseClock far;
  } cleared;

  /// The words that the launch uses as flags, by offset, and whether a loop polls each.
  std::unordered_map<std::uint32_t, bool> flags;
  ThreadId flags_of = 0;  ///< The launch, or for a shared array the block.
};

}  // namespace workbook::sim
