// Tells from a launch's progress how the simulator ran it.
#pragma once

#include <atomic>
#include <cstdint>

#include "device/launch_monitor.hpp"

namespace workbook::sim {

class PassWatcher final : public LaunchMonitor {
 public:
  enum class Pass { none, exact, speculative };

  // Only a speculative pass reports its last block, and the exact one that may follow starts anew.
  void advance(const LaunchProgress& progress) override {
    pass_ = progress.blocks_done == progress.blocks ? Pass::speculative : Pass::exact;
  }
  void found(const Finding& /*finding*/) override {}
  bool wants_stop() const override { return false; }

  /// Of the last launch: none if the memo answered it.
  Pass take() { return pass_.exchange(Pass::none); }

 private:
  std::atomic<Pass> pass_ = Pass::none;
};

}  // namespace workbook::sim
