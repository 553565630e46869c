// Shows from their logs that blocks have no race on global memory, without naming one if they do.
//
// A block's writes, and its reads that lie among them, are claimed when it ends. Its other reads
// are distant: they need only be tested against what the whole launch has written.
#pragma once

#include <span>
#include <vector>

#include "sim/race/stripes.hpp"

namespace workbook::sim {

class BlockClaims {
 public:
  /// An earlier block of the same log, none of whose claims overlapped. A block that makes the same
  /// runs further on has no race within itself either.
  struct Precedent {
    std::vector<AccessRun> runs;
    std::vector<Stripes> stripes;
  };

  /// Claims the open runs of `log`, and marks the distant ones. False if two threads of the block
  /// may race, or this block with another since `claims` was last emptied.
  bool add_block(DevicePointer array, AccessLog& log, Precedent& precedent);

  ByteClaims claims;

 private:
  bool claim_if_disjoint(ByteClaims& into);
  bool claim_by_phase();
  bool claim_by_thread(std::span<const AccessRun> runs);

  DevicePointer array_ = 0;
  const AccessLog* log_ = nullptr;
  std::vector<AccessRun> near_, pieces_;
  std::vector<Stripes> stripes_;
  ByteClaims block_, phase_;
};

}  // namespace workbook::sim
