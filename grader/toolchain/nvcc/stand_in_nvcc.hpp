// Does what an nvcc command asks, but so that the program runs on the simulator.
#pragma once

#include <string>
#include <vector>

#include "toolchain/nvcc/object_build.hpp"

namespace workbook {

struct NvccOutcome {
  int exit_status = 0;
  ToolReport report;  ///< What is still to be shown.
  std::vector<std::string> remarks;
};

/// Throws Error for a command that makes no sense, or a broken set-up.
NvccOutcome stand_in_for_nvcc(const Toolkit& toolkit, const std::vector<std::string>& words);

}  // namespace workbook
