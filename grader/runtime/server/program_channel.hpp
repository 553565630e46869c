// The socket to a running program, and the clock that limits its host code.
#pragma once

#include <chrono>
#include <optional>
#include <utility>

#include "process/child.hpp"
#include "process/running_clock.hpp"
#include "runtime/server/program_link.hpp"
#include "runtime/server/run_monitor.hpp"
#include "storage/descriptor.hpp"

namespace workbook::runtime {

/// `type` is as for socketpair. Throws Error.
std::pair<Descriptor, Descriptor> connected_sockets(int type);

struct TimeLimits {
  std::optional<std::chrono::milliseconds> processor;  ///< Its own, and ours in serving it.
  std::optional<std::chrono::milliseconds> elapsed;
  RunMonitor* monitor = nullptr;  ///< Time is also up when this wants a stop.
};

/// Use it from one thread. When time is up, the program is asked where it is, and has a moment
/// to answer. `receive` throws Error if the program stays stopped.
class ProgramChannel : public Channel {
 public:
  ProgramChannel(Descriptor socket, Child& child, TimeLimits limits);

  std::optional<Request> receive() override;
  void send(const Reply& reply) override;
  void pause_clock() override;
  void resume_clock() override;

  bool ran_out_of_time() const { return answer_deadline_.has_value(); }

 private:
  std::chrono::nanoseconds processor_time() const;
  bool is_past_limits(RunningClock::Duration elapsed) const;
  bool may_go_on();

  Descriptor socket_;
  Child& child_;
  TimeLimits limits_;
  RunningClock clock_;
  /// Moved forward by the length of each pause.
  std::chrono::nanoseconds our_time_at_start_;
  std::chrono::nanoseconds our_time_at_pause_{};
  std::optional<RunningClock::Duration> answer_deadline_;
};

}  // namespace workbook::runtime
