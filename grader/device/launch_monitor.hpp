// Lets somebody follow a long launch while it runs, and stop it.
#pragma once

#include <cstdint>
#include <string_view>

#include "device/finding.hpp"

namespace workbook {

struct LaunchProgress {
  std::string_view kernel;
  std::uint64_t blocks_done, blocks;
};

/// It is called about every millisecond, from any thread.
class LaunchMonitor {
 public:
  virtual ~LaunchMonitor() = default;

  virtual void advance(const LaunchProgress& progress) = 0;
  /// An error as it first appears. The launch's result has the last word.
  virtual void found(const Finding& finding) = 0;
  virtual bool wants_stop() const = 0;
};

}  // namespace workbook
