// Runs a launch's blocks on several threads, in batches, with the result that one thread gives.
//
// Batches are committed in order. Global memory is written in place, and its accesses are only
// logged. If the logs leave room for a race, or a block needs what only the exact pass has, the
// launch is undone. docs/how-it-works.md has the design.
#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "sim/checks/checks.hpp"
#include "sim/race/access_logger.hpp"

namespace workbook::sim {

/// What the passes of one simulator use again and again.
struct SpeculationTools {
  struct OfThread {
    Checks checks;
    AccessLogger logger;
  };

  std::vector<std::unique_ptr<OfThread>> threads;
  UndoLog undo;
  ByteClaims claims;
};

struct SpeculativeOutcome {
  LaunchResult result;  ///< But for the findings, which go to the launch's own checks.
  std::optional<LaunchStopped> stopped;
};

/// `checks` have been told that the launch has started. Nothing if it was undone; else `accesses`
/// has its log.
std::optional<SpeculativeOutcome> run_speculatively(LaunchState& launch, Checks& checks,
                                                    SpeculationTools& tools,
                                                    LaunchAccesses& accesses);

}  // namespace workbook::sim
