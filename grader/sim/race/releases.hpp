// The ordering that fences and atomics make between threads.
//
// A full vector clock for each thread would make a counter that every block adds to quadratic.
// So each address has a log of the releases made through it, and a thread only notes how much of
// each log it has acquired.
#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <vector>

#include "sim/base/lanes.hpp"
#include "sim/race/accessor.hpp"

namespace workbook::sim {

/// For each log that a thread has acquired, how many of its entries.
using Acquired = std::map<std::uint32_t, std::uint32_t>;

void merge_into(Acquired& into, const Acquired& from);

/// All that was ordered before a thread when it passed a fence. Times are exclusive.
struct Release {
  ThreadId thread = 0;
  Epoch time = 0, warp_time = 0, barrier_time = 0;
  std::vector<Epoch> lane_times;  ///< Empty, or by lane of its warp.
  Acquired acquired;

  bool covers(const Accessor& earlier) const;
};

class Releases {
 public:
  /// An address, and the block that it is private to, or 0.
  using Channel = std::pair<std::uint64_t, ThreadId>;

  void publish(Channel channel, const std::shared_ptr<const Release>& release);
  void acquire(Channel channel, Acquired& into) const;
  bool covers(const Acquired& acquired, const Accessor& earlier) const;
  /// Whether `acquired` has a release that `thread` made through `channel`.
  bool has_release(const Acquired& acquired, Channel channel, ThreadId thread) const;

  bool empty() const { return logs_.empty(); }
  /// Roughly, the bytes held.
  std::uint64_t footprint() const { return footprint_; }

 private:
  struct Entry {
    std::uint32_t position;
    std::shared_ptr<const Release> release;
  };
  struct Link {
    std::uint32_t position, length;
  };
  struct Log {
    std::uint32_t length = 0;
    std::map<ThreadId, std::vector<Entry>> by_block;
    std::map<std::uint32_t, std::vector<Link>> links;  // What the releasers had acquired, by log.

    bool holds(const Accessor& earlier, std::uint32_t prefix) const;
  };

  std::map<Channel, std::uint32_t> channels_;
  std::vector<Log> logs_;
  std::uint64_t footprint_ = 0;
};

}  // namespace workbook::sim
