// Some blocks in a row that one thread has run speculatively, and all that came of them.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "sim/checks/finding_log.hpp"
#include "sim/execution/deferred_updates.hpp"
#include "sim/race/access_logger.hpp"

namespace workbook::sim {

struct Batch {
  std::uint64_t first_block = 0, end_block = 0;
  std::uint64_t executed = 0;
  bool changed_memory = false;
  LaunchResult result;
  FindingLog::Part findings;
  std::vector<AccessLogger::ArrayPart> accesses;
  DeferredUpdates updates;
  std::optional<LaunchStopped> stopped;
};

/// Adds the result of later blocks.
void add_result(LaunchResult& whole, LaunchResult later);

}  // namespace workbook::sim
