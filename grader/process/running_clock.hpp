// A clock for time limits. It stands still while the machine sleeps or a process is stopped.
#pragma once

#include <sys/types.h>

#include <chrono>

namespace workbook {

/// It knows that we were not running from the gaps between readings, so read it at every tick.
class RunningClock {
 public:
  using Duration = std::chrono::steady_clock::duration;
  static constexpr std::chrono::milliseconds kTick{20}, kSlowTick{100};
  static constexpr std::chrono::seconds kLongestStop{60};

  /// It also stands still while `watched`, or a process under that, is stopped.
  explicit RunningClock(pid_t watched = 0, std::chrono::milliseconds tick = kTick)
      : watched_(watched), tick_(tick) {}

  int tick_milliseconds() const { return static_cast<int>(tick_.count()); }
  Duration read();
  /// Leaves out the time since the last reading.
  void skip() { last_ = std::chrono::steady_clock::now(); }
  /// Whether the watched process has been stopped for `kLongestStop`, while we were not.
  bool is_stalled() const { return stopped_ >= kLongestStop; }

 private:
  pid_t watched_;
  std::chrono::milliseconds tick_;
  std::chrono::steady_clock::time_point last_ = std::chrono::steady_clock::now(),
                                        last_look_ = last_;
  Duration running_{}, stopped_{};
  bool is_stopped_ = false;
};

}  // namespace workbook
