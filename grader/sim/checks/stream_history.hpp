// Every launch and copy so far, and which of them CUDA orders before the present one.
#pragma once

#include <cstdint>
#include <map>
#include <vector>

#include "device/launch.hpp"
#include "sim/checks/accessor.hpp"

namespace workbook::sim {

struct Work {
  Serial first = 0;
  std::uint32_t stream = 0, tick = 0;
  int call = 0;
  Dim3 grid, block;
};

class StreamHistory {
 public:
  /// Starts a piece of work. Unless it is `remembered`, nothing later can race with it.
  void begin(const StreamOrder& order, Dim3 grid, Dim3 block, bool remembered = true);
  /// Moves the present work to the later place `order` in its stream, so that its accesses stand
  /// for those of a repeat. False, with nothing done, unless both have places in streams.
  bool prolong(const StreamOrder& order);
  /// The serials of the present work's next block.
  Serial next_block() { return (next_ += kMaxThreadsPerBlock) - kMaxThreadsPerBlock; }

  const Work& present() const { return present_; }
  /// All serials below this are ordered before the present work.
  Serial horizon() const { return horizon_; }
  /// The work that `serial`, not below the horizon, belongs to.
  const Work& work_of(Serial serial) const;
  /// Whether `serial`, of earlier work, is ordered before the present work.
  bool ordered(Serial serial) const { return serial < horizon_ || follows(work_of(serial)); }

 private:
  bool follows(const Work& earlier) const {
    return earlier.tick == 0 ||
           (earlier.stream < clock_.size() && earlier.tick <= clock_[earlier.stream]);
  }

  std::vector<Work> works_;
  std::map<std::uint32_t, std::vector<std::size_t>> by_stream_;
  std::vector<std::uint32_t> clock_;
  Work present_;
  Serial next_ = kMaxThreadsPerBlock, horizon_ = 0;
};

}  // namespace workbook::sim
