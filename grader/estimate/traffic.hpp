// What the whole grid asks of DRAM and of single addresses, worked out from a sample of its blocks.
#pragma once

#include <cstdint>
#include <vector>

#include "device/card.hpp"
#include "estimate/trace.hpp"

namespace workbook::estimate {

/// For each sector of one array that a block reads, or writes, for the first time.
struct SectorCost {
  double dram_seconds = 0;
  double misses = 0;  ///< The chance that no block has brought it to L2.
};

struct Traffic {
  std::vector<SectorCost> reads, writes;  ///< By array.
  double dram_seconds = 0, dram_bytes = 0;
  bool fits_in_l2 = true;
  double atomic_seconds = 0;       ///< At the busiest slice of L2.
  double busiest_slice_share = 0;  ///< Of the time of all atomics.
};

Traffic traffic_of(const Card& card, const MachineCode& code, const Sample& sample,
                   std::uint64_t blocks);

/// The time for which one warp's atomic keeps a line's slice of L2.
double atomic_seconds(const Card& card, AtomicKind kind, const LineUse& line);

}  // namespace workbook::estimate
