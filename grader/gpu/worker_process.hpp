// The grader's end of a GPU worker, and the pool that saves starting one for each case.
#pragma once

#include <chrono>
#include <memory>
#include <mutex>
#include <optional>
#include <string_view>
#include <vector>

#include "gpu/gpu_device.hpp"
#include "gpu/messages.hpp"
#include "process/child.hpp"
#include "storage/descriptor.hpp"

namespace workbook::gpu {

class WorkerProcess {
 public:
  /// Throws Unavailable if the driver does not start.
  WorkerProcess();

  const Card& card() const { return card_; }

  /// A worker that takes longer than `limit` is ended, and the status is `launch_timeout`.
  Message attempt(Operation operation, const Values& values = {}, std::string_view payload = {},
                  std::chrono::milliseconds limit = std::chrono::minutes(2));
  /// Throws Error unless it succeeds. Once the worker has ended it does nothing.
  Message ask(Operation operation, const Values& values = {}, std::string_view payload = {});

  void end();
  bool ended() const { return !child_; }

 private:
  Descriptor socket_;
  std::optional<Child> child_;
  Card card_;
};

class WorkerPool {
 public:
  std::unique_ptr<WorkerProcess> take();
  /// Empties the worker and keeps it, unless it has ended.
  void give_back(std::unique_ptr<WorkerProcess> worker);

 private:
  std::mutex mutex_;
  std::vector<std::unique_ptr<WorkerProcess>> idle_;
};

/// Throws Error with the cause, unless `reply` is a success.
void expect_success(const Message& reply);

}  // namespace workbook::gpu
