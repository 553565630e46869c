// A folder laid out as a CUDA toolkit, for build systems that link by themselves. Its nvcc is the
// grader, its headers are NVIDIA's, and each of its libraries stands for the stand-in runtime.
#pragma once

#include <filesystem>

#include "toolchain/toolkit.hpp"

namespace workbook {

/// Makes it in the cache, unless it is there, whole and up to date. Throws Error.
std::filesystem::path stand_in_toolkit(const Toolkit& toolkit);

}  // namespace workbook
