// Reports threads that skip a barrier of the whole block and go on to code that follows it. That
// shows only in a -G build; in others it notes that such a build is worth running.
#pragma once

#include "sim/checks/finding_log.hpp"

namespace workbook::sim {

class SkippedBarriers : public Reporter {
 public:
  using Reporter::Reporter;

  void on(const event::LaunchStarted& started);
  void on(const event::LaunchEnded& ended) const { ended.result.skipped_barrier = skipped_; }
  void on(const event::BlockStarted& started) const;
  void on(const event::Step& step) const;
  void on(const event::BarrierReleased& released);

 private:
  /// True if some thread that has exited skipped a barrier that `waiter` came to.
  bool report_skips(const Issuer& waiter, std::uint32_t lane);

  bool is_debug_ = false, skipped_ = false;
};

}  // namespace workbook::sim
