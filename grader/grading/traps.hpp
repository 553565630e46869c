// Recognises the mistakes that a cell lists as its traps, and gives their findings its advice.
//
// In a small case, one wrong output fits many mistakes. So each case only gathers evidence, and a
// trap that predicts outputs is believed only if no case of the same answer contradicts it.
#pragma once

#include <set>
#include <string>
#include <vector>

#include "grading/harness.hpp"

namespace workbook {

/// What one case shows about the cell's traps.
struct TrapEvidence {
  struct Match {
    const Trap* trap = nullptr;
    std::string message;  ///< Of the finding that it explains.
    std::string advice;
  };
  std::vector<Match> matches;  ///< In the spec's order.
  std::set<const Trap*> contradicted;
};

/// `harness` has made `run`, which need not have finished. `counted` says whether the device gives
/// every measure.
TrapEvidence gather_trap_evidence(const Workload& workload, Harness& harness, const EntryRun& run,
                                  bool counted, const std::vector<Finding>& findings);

/// `contradicted` comes from all of the answer's cases.
void explain_traps(const TrapEvidence& evidence, const std::set<const Trap*>& contradicted,
                   std::vector<Finding>& findings);

}  // namespace workbook
