// Runs the grid of a launch: speculatively where that may work, and otherwise in the exact pass.
#pragma once

#include <map>
#include <memory>

#include "sim/checks/checks.hpp"
#include "sim/execution/speculative_pass.hpp"

namespace workbook::sim {

/// What it takes to tell whether a launch would do the same again.
struct LaunchEffects {
  bool changed_memory = true;
  bool blocks_are_independent = false;  ///< None reads what another writes, but by atomics.
  /// Null if they were not logged, or something else than memory went into the launch.
  std::shared_ptr<LaunchAccesses> accesses;
};

class GridRunner {
 public:
  explicit GridRunner(Checks& checks) : checks_(checks) {}

  /// A speculative pass logs its accesses in any case.
  LaunchEffects run(LaunchState& launch, LaunchResult& result, bool wants_log);

 private:
  /// After a pass that failed, so many of a kernel's launches go straight to the exact one.
  struct Backoff {
    std::uint64_t left = 0, length = 0;
  };

  bool should_speculate(const LaunchState& launch);
  std::optional<SpeculativeOutcome> speculate(LaunchState& launch, LaunchAccesses& accesses);
  std::optional<LaunchStopped> run_exactly(LaunchState& launch, LaunchAccesses* accesses);

  Checks& checks_;
  SpeculationTools tools_;
  AccessLogger logger_;
  std::map<const Program*, Backoff> backoffs_;
};

}  // namespace workbook::sim
