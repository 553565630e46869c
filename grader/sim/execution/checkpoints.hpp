// Every millisecond or so a launch stops to look at its limits, and to say how far it is.
#pragma once

#include <cstdint>

#include "sim/checks/checks.hpp"

namespace workbook::sim {

constexpr std::uint64_t kInstructionsPerCheckpoint = 1 << 17;

/// Thrown to give up the running block, at the launch's `block_budget`.
struct BlockAbandoned {};

/// Throws LaunchStopped if the launch is to end here.
void pass_checkpoint(LaunchState& launch, Checks& checks);

/// Tells the monitor, if there is one, of the launch's new errors and of its progress.
void report_progress(const LaunchState& launch, FindingLog& findings, std::uint64_t ended_blocks);

/// Why a launch that has found so many errors is to end; nothing if it may go on.
std::optional<LaunchStopped> too_many_errors(const LaunchState& launch, const FindingLog& findings);

}  // namespace workbook::sim
