// Turns what the driver says of a failed launch into a status and a finding.
#pragma once

#include <chrono>
#include <string>

#include "device/launch.hpp"
#include "gpu/messages.hpp"

namespace workbook::gpu {

struct LaunchFailure {
  LaunchStatus status;
  Finding finding;  ///< Without its place, which is the caller's to add.
};

/// Throws Error if the machine, not the kernel, is at fault. `cause` is in the driver's words.
LaunchFailure launch_failure(Status status, const std::string& kernel, const std::string& cause,
                             std::chrono::milliseconds limit);

}  // namespace workbook::gpu
