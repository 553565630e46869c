// Chooses which block runs, and which of its warps. Nothing else assumes an order.
#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "sim/checks/checks.hpp"
#include "sim/machine/block_state.hpp"

namespace workbook::sim {

class Scheduler {
 public:
  Scheduler(LaunchState& launch, Checks& checks) : launch_(launch), checks_(checks) {}

  /// Runs every block of the grid. Throws LaunchStopped.
  void run();

 private:
  std::unique_ptr<BlockState> start_next_block();
  /// Runs a block to its end, or until it seems to wait for another. True once it has ended.
  bool run_turn(BlockState& block);

  LaunchState& launch_;
  Checks& checks_;
  std::uint64_t started_ = 0;
  std::vector<std::unique_ptr<BlockState>> resident_, spare_;
};

}  // namespace workbook::sim
