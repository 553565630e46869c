// Finds the CUDA compiler, and the C++ compiler that it leans on.
#pragma once

#include <filesystem>
#include <string>

namespace workbook {

struct Toolkit {
  std::filesystem::path nvcc;
  std::string version;  ///< Such as "13.0.88".
};

/// $WORKBOOK_NVCC if set; else the first of version 12 or later among $CUDACXX, the checkout's
/// .cuda, PATH and /usr/local/cuda. Throws Error, with the remedy, when there is none.
Toolkit find_toolkit();

/// $CUDAHOSTCXX or $NVCC_CCBIN if set, else g++. Throws Error, with the remedy.
std::filesystem::path find_host_compiler();

/// Changes when the program is replaced, and costs no run of it.
std::string program_identity(const std::filesystem::path& program);

}  // namespace workbook
