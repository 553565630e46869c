// Which earlier accesses of a launch are ordered before the threads of one block.
#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "sim/program/instruction.hpp"
#include "sim/race/releases.hpp"

namespace workbook::sim {

/// Threads are given by their flat index in the block.
class BlockOrder {
 public:
  BlockOrder(Releases* releases, std::uint32_t warps) : releases_(*releases), warps_(warps) {}

  void restart(ThreadId first);
  ThreadId first() const { return first_; }
  Epoch now() const { return now_; }
  Epoch barrier_time() const { return barrier_time_; }

  /// For an `earlier` access of the same launch.
  bool ordered(const Accessor& earlier, std::uint32_t thread) const {
    const ThreadId other = earlier.thread - first_;
    if (other == thread || (other < kMaxThreadsPerBlock && earlier.time < barrier_time_)) {
      return true;
    }
    return now_ == barrier_time_ && releases_.empty() ? false : ordered_by_signal(earlier, thread);
  }

  /// Whether `thread` has seen the atomic write by which `writer` passed on its fence. That write
  /// comes after the fence, but the last block to draw a ticket may still reset the counter.
  bool has_seen_signal(ThreadId writer, std::uint64_t address, std::uint32_t thread) const;

  void barrier();
  /// `whole` says that `lanes` are all of the warp that have not exited.
  void warp_barrier(std::uint32_t warp, LaneMask lanes, bool whole);
  void fence(std::uint32_t thread, Scope scope);
  /// An atomic write passes on the fences ordered before it; an atomic read takes them up.
  /// The reader needs no fence of its own: NVIDIA's own reduction sample has none.
  void atomic_write(std::uint32_t thread, std::uint64_t address, Scope scope);
  void atomic_read(std::uint32_t thread, std::uint64_t address);
  /// An ordering of its own, which later atomic writes do not pass on: a release store, or an
  /// arrival at a barrier that not all threads join.
  void release(std::uint32_t thread, std::uint64_t address, Scope scope);

 private:
  struct WarpOrder {
    Epoch time = 0;
    std::vector<PerLane<Epoch>> lane_times;  // Only after a partial warp barrier.
  };
  /// By thread and scope, the latest fence that a barrier has ordered before other threads.
  using Fences = std::map<std::pair<ThreadId, Scope>, std::shared_ptr<const Release>>;
  struct ThreadOrder {
    Acquired acquired;
    std::shared_ptr<const Release> block_fence, device_fence;
    Fences of_others;
  };
  static void pass_fences(const ThreadOrder& thread, Fences& into);

  bool ordered_by_signal(const Accessor& earlier, std::uint32_t thread) const;
  ThreadOrder& thread_order(std::uint32_t thread);
  std::shared_ptr<const Release> snapshot(std::uint32_t thread);

  Releases& releases_;
  ThreadId first_ = 0;
  Epoch now_ = 0, barrier_time_ = 0;
  std::vector<WarpOrder> warps_;
  std::vector<ThreadOrder> threads_;  // Empty until a fence or a release is met.
  Fences fences_;                     // Before all threads, through a barrier.
  Acquired acquired_;                 // By all threads, through a barrier.
};

}  // namespace workbook::sim
