// A child process that runs beside us: a student's program, the GPU worker, a check to cancel.
#pragma once

#include <sys/types.h>

#include <chrono>
#include <memory>
#include <optional>

#include "process/process.hpp"

namespace workbook {

/// A thread of its own feeds the child's input, collects its output and keeps its time limit, so
/// the owner is free to talk to it over `ProcessRequest::descriptors`. The child and all that it
/// started are killed when this object goes, and when the grader does, even by SIGKILL.
class Child {
 public:
  /// Throws Error if it cannot be started.
  explicit Child(const ProcessRequest& request);
  Child(Child&&) noexcept;
  Child& operator=(Child&&) noexcept;
  ~Child();

  pid_t pid() const;
  /// For `poll`: becomes readable when the child has ended, and stays so.
  int ended_descriptor() const;
  /// Whether it ended within `patience`, by a RunningClock.
  bool ended(std::chrono::milliseconds patience = {}) const;
  /// Safe from any thread, and after the end.
  void kill();
  /// Waits for the end. Call it from one thread; it may be called again.
  const ProcessResult& wait();

 private:
  class Watcher;
  std::unique_ptr<Watcher> watcher_;
};

}  // namespace workbook
