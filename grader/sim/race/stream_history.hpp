// Every launch and copy so far, and which of them CUDA orders before the present one.
#pragma once

#include <algorithm>
#include <cstdint>
#include <map>
#include <vector>

#include "device/launch.hpp"
#include "sim/race/accessor.hpp"

namespace workbook::sim {

struct Task {
  ThreadId first = 0;
  std::uint32_t stream = 0, tick = 0;
  int call = 0;
  Dim3 grid, block;
};

class StreamHistory {
 public:
  /// Starts a piece of work. Unless it is `remembered`, nothing later can race with it.
  void begin(const StreamOrder& order, Dim3 grid, Dim3 block, bool remembered = true);
  /// Moves the present work to the later place `order` in its stream, so that its accesses stand
  /// for those of a repeat.
  void prolong(const StreamOrder& order);
  /// The id of the first thread of the present task's block `flat`. Blocks may start in any order.
  ThreadId start_block(std::uint64_t flat) {
    const ThreadId first = present_.first + flat * kMaxThreadsPerBlock;
    next_ = std::max(next_, first + kMaxThreadsPerBlock);
    return first;
  }

  const Task& present() const { return present_; }
  /// All serials below this are ordered before the present work.
  ThreadId horizon() const { return horizon_; }
  /// The work that `serial`, not below the horizon, belongs to.
  const Task& task_of(ThreadId serial) const;
  /// Whether `serial`, of earlier work, is ordered before the present work.
  bool ordered(ThreadId serial) const { return serial < horizon_ || follows(task_of(serial)); }

 private:
  bool follows(const Task& earlier) const {
    return earlier.tick == 0 ||
           (earlier.stream < clock_.size() && earlier.tick <= clock_[earlier.stream]);
  }

  std::vector<Task> tasks_;
  std::map<std::uint32_t, std::vector<std::size_t>> by_stream_;
  std::vector<std::uint32_t> clock_;
  Task present_;
  ThreadId next_ = kMaxThreadsPerBlock, horizon_ = 0;
};

}  // namespace workbook::sim
