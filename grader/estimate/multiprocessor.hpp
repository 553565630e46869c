// Plays blocks' traces on one multiprocessor, and times them.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "estimate/memory_system.hpp"

namespace workbook::estimate {

struct Replay {
  double cycles = 0;
  std::vector<double> block_ends;  ///< In order of time.
  Costs costs;
};

struct ReplayedBlock {
  const BlockTrace* trace;
  std::uint64_t copy;  ///< As in MemorySystem::Request.
};

/// Each warp runs only the first `share` of its trace.
Replay replay(const Card& card, const MachineCode& code, const Sample& sample,
              const Traffic& traffic, const Placement& placement,
              std::span<const ReplayedBlock> blocks, double share);

}  // namespace workbook::estimate
