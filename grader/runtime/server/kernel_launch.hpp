// Runs a launch that a program asks for, and keeps what comes of it.
#pragma once

#include <cstdint>

#include "runtime/server/session.hpp"

namespace workbook::runtime {

struct LaunchCall {
  Address function = 0;
  Dim3 grid, block;
  Address arguments = 0;  ///< Of an array of pointers to them.
  std::uint64_t dynamic_shared_bytes = 0;
  Handle stream = 0;
  bool cooperative = false;
};

/// Throws CallFailure if it is refused, and RunEnded if the kernel cannot be run to its end.
void launch_kernel(Session& session, const LaunchCall& call);

}  // namespace workbook::runtime
