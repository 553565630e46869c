// Judges work against earlier launches that left a log, and a log against all earlier work.
#pragma once

#include <memory>
#include <optional>

#include "sim/race/shadow.hpp"
#include "sim/race/stream_history.hpp"

namespace workbook::sim {

/// The latest access in a log that conflicts with this one, and is not ordered before the present
/// task.
std::optional<ArrayAccesses::Found> racing_in_logs(const Shadow& shadow,
                                                   const StreamHistory& history, AccessKind kind,
                                                   Reach bytes);

/// Whether the present task, with accesses so far apart, may race with an earlier one.
bool may_race_with_earlier(const Shadow& shadow, const StreamHistory& history,
                           const ReachByKind& reach);

/// Remembers these as the accesses of the present task.
void adopt_log(Shadow& shadow, const StreamHistory& history,
               const std::shared_ptr<ArrayAccesses>& accesses);

}  // namespace workbook::sim
