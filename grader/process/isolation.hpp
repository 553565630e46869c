// Runs jobs each in a process of its own, so that one which crashes or hangs costs only itself.
#pragma once

#include <chrono>
#include <cstddef>
#include <functional>
#include <string>
#include <string_view>

namespace workbook {

struct IsolatedJobs {
  std::size_t count = 0;
  unsigned at_once = 1;
  /// For a job that fails, unless it ran out of time or the course is at fault.
  unsigned attempts = 1;
  /// Asked as the job starts. Time in which it is stopped, or the machine sleeps, does not count.
  std::function<std::chrono::seconds(std::size_t job)> time_limit;
  /// Runs in a copy of this process, so only what it writes to files lasts.
  std::function<void(std::size_t job)> work;
  /// Runs here. `failure` is empty, or says how the job threw, crashed or ran out of time.
  std::function<void(std::size_t job, const std::string& failure)> ended;
  /// If set, runs here before `ended` when the failure is a CourseFault.
  std::function<void(std::size_t job, const std::string& failure)> course_failed;
};

/// Starts them in order. The caller has no other threads. No job outlives this process.
void run_isolated(const IsolatedJobs& jobs);

/// Ends the job, or outside one the grader, as a CourseFault would. Safe in a signal handler.
[[noreturn]] void exit_with_course_fault(std::string_view message);

}  // namespace workbook
