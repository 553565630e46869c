// Runs jobs each in a process of its own, so that one which crashes or hangs costs only itself.
#pragma once

#include <chrono>
#include <cstddef>
#include <functional>
#include <string>

namespace workbook {

struct IsolatedJobs {
  std::size_t count = 0;
  unsigned at_once = 1;
  /// Asked as the job starts.
  std::function<std::chrono::seconds(std::size_t job)> time_limit;
  /// Runs in a copy of this process, so only what it writes to files lasts.
  std::function<void(std::size_t job)> work;
  /// Runs here. `failure` is empty, or says how the job threw, crashed or ran out of time.
  std::function<void(std::size_t job, const std::string& failure)> ended;
};

/// Starts them in order. The caller has no other threads. No job outlives this process.
void run_isolated(const IsolatedJobs& jobs);

}  // namespace workbook
