#include "process/running_clock.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <fstream>
#include <string>
#include <utility>

namespace workbook {
namespace {

/// A longer gap between two readings counts as this much.
constexpr int kTicksOfLongestGap = 5;
constexpr int kTicksBetweenLooks = 10;

bool has_stopped_process(pid_t root) {
  std::string status;
  std::getline(std::ifstream(fmt::format("/proc/{}/stat", root)), status, '\0');
  // The state follows the program's name, which may hold any character.
  const std::size_t name_end = status.rfind(')');
  if (name_end != std::string::npos && status.compare(name_end, 3, ") T") == 0) return true;
  std::ifstream children(fmt::format("/proc/{0}/task/{0}/children", root));
  for (pid_t child = 0; children >> child;) {
    if (has_stopped_process(child)) return true;
  }
  return false;
}

}  // namespace

RunningClock::Duration RunningClock::read() {
  const auto now = std::chrono::steady_clock::now();
  if (watched_ != 0 && now - last_look_ >= kTicksBetweenLooks * tick_) {
    is_stopped_ = has_stopped_process(watched_);
    last_look_ = now;
  }
  const Duration gap = now - std::exchange(last_, now);
  (is_stopped_ ? stopped_ : running_) += std::min<Duration>(gap, kTicksOfLongestGap * tick_);
  return running_;
}

}  // namespace workbook
