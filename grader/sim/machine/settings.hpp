// How a simulator is set up. The defaults are those of grading.
#pragma once

#include <cstdint>

#include "device/launch_monitor.hpp"

namespace workbook::sim {

struct Settings {
  std::uint64_t memory_bytes = std::uint64_t{2} << 30;
  /// With one or more, launches are first run speculatively on that many threads, and those that
  /// repeat are not run again. No result depends on the number. A memory cap does not count either.
  unsigned threads = 0;
  /// Stops a launch that is bound never to end, or that makes errors by the million.
  bool stops_runaways = false;
  std::uint64_t warp_budget = UINT64_MAX;  ///< The most instructions that any one warp may run.
  LaunchMonitor* monitor = nullptr;
};

}  // namespace workbook::sim
