// Plain reads of an array, a warp at a time. Reads alone cannot race, so they are entered cell by
// cell only once a write may meet them. The same goes for atomics on shared memory.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "sim/base/chunked_list.hpp"
#include "sim/memory/footprint.hpp"
#include "sim/race/accessor.hpp"

namespace workbook::sim {

/// What the lanes of a warp do to one array in one instruction.
struct WarpRecord {
  Accessor first;       ///< Lane 0.
  Epoch barrier_epoch;  ///< Of its block's last barrier.
  AccessKind kind;
  std::uint8_t bytes;
};

class ReadLog {
 public:
  void add(const WarpRecord& record, const Footprint& footprint) {
    const std::uint32_t pattern =
        footprint.contiguous ? kContiguous : pattern_of(record.first.site, footprint);
    entries_.push_back({record, footprint.lanes, footprint.offsets[0], pattern});
  }

  bool empty() const { return entries_.size() == 0; }
  std::size_t bytes() const {
    return entries_.size() * sizeof(Entry) + patterns_.size() * sizeof(Pattern);
  }

  /// Calls `visit(record, footprint)` for each read, oldest first, and forgets them.
  template <typename Visit>
  void drain(const Visit& visit) {
    Footprint footprint;
    entries_.for_each([&](const Entry& entry) {
      footprint.lanes = entry.lanes;
      footprint.contiguous = entry.pattern == kContiguous;
      footprint.lowest = entry.first_offset;  // Only a contiguous footprint needs it.
      const Pattern* pattern = footprint.contiguous ? nullptr : &patterns_[entry.pattern];
      for (std::uint32_t lane = 0; lane < kWarpSize; ++lane) {
        footprint.offsets[lane] =
            entry.first_offset +
            (pattern != nullptr ? (*pattern)[lane] - (*pattern)[0] : lane * entry.record.bytes);
      }
      visit(entry.record, footprint);
    });
    clear();
  }

  void clear() {
    entries_.clear();
    // The next round of a loop will want the same few again.
    if (patterns_.size() > recent_.size()) patterns_.clear();
  }

 private:
  /// The lanes' offsets. A loop mostly repeats a few of these, each time at another place.
  using Pattern = PerLane<std::uint32_t>;
  static constexpr std::uint32_t kContiguous = UINT32_MAX;

  struct Entry {
    WarpRecord record;
    LaneMask lanes;
    std::uint32_t first_offset, pattern;
  };

  std::uint32_t pattern_of(Site site, const Footprint& footprint) {
    std::uint32_t& recent = recent_[site % recent_.size()];
    if (recent < patterns_.size()) {
      const std::uint32_t* known = patterns_[recent].data();
      const std::uint32_t shift = footprint.offsets[0] - known[0];
      std::uint32_t differences = 0;
      for (std::uint32_t lane = 0; lane < kWarpSize; ++lane) {
        differences |= (known[lane] + shift) ^ footprint.offsets[lane];
      }
      if (differences == 0) return recent;
    }
    patterns_.push_back(footprint.offsets);
    return recent = patterns_.size() - 1;
  }

  ChunkedList<Entry> entries_;
  std::vector<Pattern> patterns_;
  std::array<std::uint32_t, 128> recent_{};  // By site.
};

}  // namespace workbook::sim
