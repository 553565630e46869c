// Reports barriers and warp collectives that the wrong threads reach.
#pragma once

#include "sim/checks/finding_log.hpp"

namespace workbook::sim {

class BarrierMisuse : public Reporter {
 public:
  using Reporter::Reporter;

  void on(const event::BarrierReleased& released);
  void on(const event::BarriersDeadlocked& deadlocked);
  void on(const event::BadShuffleWidth& bad);
  void on(const event::Exchanged& exchanged);
  void on(const event::LeftOutOfMask& left_out);
  void on(const event::LanesMissing& absence);

 private:
  struct Waiter {
    const WarpState* warp = nullptr;
    const Split* split = nullptr;
  };

  void report_different_barriers(Waiter first, Waiter second);
};

}  // namespace workbook::sim
