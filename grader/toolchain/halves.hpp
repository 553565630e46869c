// Runs the steps of `nvcc -c` with its host half and its device half side by side.
#pragma once

#include <string>
#include <vector>

#include "toolchain/workshop.hpp"

namespace workbook {

/// Makes the same files as the command `nvcc`, which has `-c --keep` and one source, in about two
/// thirds of the time. When nvcc plans steps that we do not know, it is left to run them itself.
ProcessResult run_in_halves(const Workshop& workshop, const std::vector<std::string>& nvcc);

}  // namespace workbook
