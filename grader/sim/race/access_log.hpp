// The accesses that some blocks made to one array of global memory, in little room where they are
// regular: a loop's are one run, and blocks that repeat each other's runs are one series.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <span>
#include <vector>

#include "sim/memory/footprint.hpp"
#include "sim/race/accessor.hpp"

namespace workbook::sim {

/// From the lowest byte touched to the highest. It starts empty.
struct Reach {
  std::uint32_t begin = UINT32_MAX, end = 0;

  bool empty() const { return end == 0; }
  bool meets(Reach other) const { return begin < other.end && other.begin < end; }
  void widen(Reach other) {
    begin = std::min(begin, other.begin);
    end = std::max(end, other.end);
  }
};

struct ReachByKind {
  std::array<Reach, kAccessKinds> of;

  Reach& operator[](AccessKind kind) { return of[static_cast<int>(kind)]; }
  Reach operator[](AccessKind kind) const { return of[static_cast<int>(kind)]; }
  void widen(const ReachByKind& other);
  /// Whether an access of this kind and reach may race with one of these.
  bool may_conflict(AccessKind kind, Reach reach) const;
  bool may_conflict(const ReachByKind& other) const;
};

/// Where the lanes of an access lie, in elements from its offset.
struct LanePattern {
  PerLane<std::uint32_t> steps;
  LaneMask repeats;  ///< The lanes that lie where the one before does.

  std::uint32_t place(std::uint32_t offset, std::uint32_t lane, std::uint32_t shift) const {
    return offset + (steps[lane] << shift);
  }
  /// Enough of `lanes` to touch all that they do.
  LaneMask distinct(LaneMask lanes) const { return lanes & ~(repeats & lanes << 1); }
};

/// Accesses by the same lanes at one site, each a stride after the last. Sums wrap.
struct AccessRun {
  struct Source {
    Site site : kSiteBits;
    std::uint32_t warp : 5, kind : 4, shift : 3;  ///< An element has 2^`shift` bytes.

    bool operator==(Source other) const {
      return std::bit_cast<std::uint32_t>(*this) == std::bit_cast<std::uint32_t>(other);
    }
  };
  static constexpr std::uint32_t kAdjacent = 0;  ///< The pattern with each lane after the last.

  Source source;
  LaneMask lanes;
  std::uint32_t pattern, count;
  std::uint32_t offset, stride, block_stride;
  Epoch phase, phase_stride;  ///< Of its block's last barrier.
  Reach first;                ///< Of its first access.
  /// A read that its own block has not been checked against: see block_claims.hpp.
  bool is_distant;

  AccessKind kind() const { return static_cast<AccessKind>(source.kind); }
  std::uint32_t bytes() const { return 1U << source.shift; }
  Reach reach() const {
    Reach all = first;
    all.widen({first.begin + stride * (count - 1), first.end + stride * (count - 1)});
    return all;
  }
  /// Whether they differ at most in where they start, and in their phases.
  bool is_like(const AccessRun& other) const {
    return source == other.source && lanes == other.lanes && pattern == other.pattern &&
           count == other.count && stride == other.stride && is_distant == other.is_distant;
  }
  /// How many of its accesses differ in place.
  std::uint32_t places() const { return stride == 0 ? 1 : count; }
};

struct AccessLog {
  /// Blocks in a row with the same runs, each moved by its `block_stride`.
  struct Series {
    std::uint64_t first_block;
    std::uint32_t blocks, first_run, end_run;
  };

  AccessLog();

  /// The runs of the block that is being logged.
  std::span<AccessRun> open_runs() { return std::span(runs).subspan(closed_runs()); }
  std::span<const AccessRun> open_runs() const { return std::span(runs).subspan(closed_runs()); }
  void close_block(std::uint64_t block);
  std::size_t bytes() const {
    return runs.size() * sizeof(AccessRun) + patterns.size() * sizeof(LanePattern);
  }

  /// Calls `visit(run, block)` for each run of each closed block.
  template <typename Visit>
  void for_each_run(const Visit& visit) const {
    for (const Series& one : series) {
      for (std::uint32_t block = 0; block < one.blocks; ++block) {
        for (std::uint32_t i = one.first_run; i < one.end_run; ++i) {
          AccessRun run = runs[i];
          const std::uint32_t moved = block * run.block_stride;
          run.offset += moved;
          run.first = {run.first.begin + moved, run.first.end + moved};
          visit(run, one.first_block + block);
        }
      }
    }
  }

  std::vector<LanePattern> patterns;
  std::vector<AccessRun> runs;
  std::vector<Series> series;

 private:
  std::uint32_t closed_runs() const { return series.empty() ? 0 : series.back().end_run; }
  bool extends_series(std::uint64_t block);
};

}  // namespace workbook::sim
