// Hands a launch's blocks out to threads in batches, and commits what comes back in order.
#pragma once

#include <atomic>
#include <condition_variable>
#include <cstdint>
#include <exception>
#include <map>
#include <mutex>
#include <optional>

#include "sim/execution/batch.hpp"
#include "sim/execution/speculative_pass.hpp"

namespace workbook::sim {

/// Thrown in a batch whose work is no longer wanted.
struct BatchCancelled {};

class BatchQueue {
 public:
  BatchQueue(LaunchState& launch, Checks& checks, ByteClaims& claims, LaunchAccesses& accesses);

  /// The first batch is block 0. This comes before any other is taken, with what that has cost.
  void size_batches(std::uint64_t instructions_of_a_block);
  std::optional<Batch> take();
  /// `claims` are the batch's, and are emptied.
  void hand_in(Batch batch, ByteClaims& claims);

  bool has_turn(const Batch& batch) const { return next_to_commit_ == batch.first_block; }
  /// Throws BatchCancelled.
  void await_turn(const Batch& batch);
  bool is_closed() const { return is_closed_; }
  /// The launch is to be undone. An `error` is the machine's, and is thrown by `conclude`.
  void fail(std::exception_ptr error = nullptr);

  /// Once every thread has ended. Nothing if the launch is to be undone.
  std::optional<SpeculativeOutcome> conclude();

 private:
  void close();
  /// False if the launch is to be undone.
  bool add_accesses(Batch& batch);
  void commit(Batch& batch);

  LaunchState& launch_;
  Checks& checks_;
  LaunchAccesses& accesses_;
  const std::uint64_t blocks_;
  SpeculativeOutcome outcome_;  // Only the thread whose turn it is uses these.

  std::mutex claims_mutex_;
  ByteClaims& claims_;

  std::mutex mutex_;
  std::condition_variable changed_;
  std::uint64_t batch_blocks_ = 1, next_to_take_ = 0;
  std::atomic<std::uint64_t> next_to_commit_ = 0;
  std::map<std::uint64_t, Batch> waiting_;  // By first block.
  std::atomic<bool> is_closed_ = false;
  bool has_failed_ = false;
  std::exception_ptr error_;
};

}  // namespace workbook::sim
