// Adds up, with events, the time that the GPU spends on pieces of work.
#pragma once

#include <functional>

#include "gpu/worker/driver.hpp"

namespace workbook::gpu {

class Stopwatch {
 public:
  explicit Stopwatch(const Driver& driver);

  /// From zero, with an empty L2 cache.
  void start();
  /// The nanoseconds since `start`.
  std::uint64_t stop();
  bool running() const { return running_; }

  /// Times the work that `queue` puts on the default stream, and waits for the whole GPU.
  void time(const std::function<void()>& queue);

 private:
  const Driver& driver_;
  Handle pause_ = 0, evict_ = 0, before_ = 0, after_ = 0;
  Address filler_ = 0;
  unsigned filler_blocks_ = 0;
  bool running_ = false;
  double milliseconds_ = 0;
};

}  // namespace workbook::gpu
