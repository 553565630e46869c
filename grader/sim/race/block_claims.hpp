// Shows from their logs that blocks have no race on global memory, without naming one if they do.
//
// A block's writes, and its reads that lie among them, are claimed when it ends. Its other reads
// are distant: they need only be tested against what the whole launch has written.
#pragma once

#include <span>
#include <vector>

#include "sim/race/access_log.hpp"
#include "sim/race/byte_claims.hpp"

namespace workbook::sim {

/// True if it tests, and some byte of `run` conflicts with a claim.
template <ByteClaims::Action What>
bool apply_run(ByteClaims& claims, DevicePointer array, const AccessLog& log,
               const AccessRun& run) {
  const bool write = writes(run.kind());
  const LanePattern& pattern = log.patterns[run.pattern];
  const bool is_contiguous = run.pattern == AccessRun::kAdjacent && run.lanes == kAllLanes;
  // Lanes that write one place conflict with each other.
  const LaneMask lanes = write ? run.lanes : pattern.distinct(run.lanes);
  bool conflicts = false;
  for (std::uint32_t i = 0, offset = run.offset; i < run.places(); ++i, offset += run.stride) {
    if (!is_contiguous) {
      for (const std::uint32_t lane : EachLane{lanes}) {
        conflicts |= claims.apply<What>(array + pattern.place(offset, lane, run.source.shift),
                                        run.bytes(), write);
      }
      continue;
    }
    for (DevicePointer at = array + offset, end = at + kWarpSize * run.bytes(); at < end;) {
      const DevicePointer next = std::min(end, (at | 63) + 1);
      conflicts |= claims.apply<What>(at, next - at, write);
      at = next;
    }
  }
  return conflicts;
}

class BlockClaims {
 public:
  /// Claims the open runs of `log`, and marks the distant ones. False if two threads of the block
  /// may race, or this block with another since `claims` was last emptied.
  bool add_block(DevicePointer array, AccessLog& log);

  ByteClaims claims;

 private:
  bool claim_if_disjoint(ByteClaims& into);
  bool claim_by_phase();
  bool claim_by_thread(std::span<const AccessRun> runs);

  DevicePointer array_ = 0;
  const AccessLog* log_ = nullptr;
  std::vector<AccessRun> near_, pieces_;
  ByteClaims block_, phase_;
};

}  // namespace workbook::sim
