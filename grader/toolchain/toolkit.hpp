// Finds the CUDA compiler.
#pragma once

#include <filesystem>
#include <string>

namespace workbook {

struct Toolkit {
  std::filesystem::path nvcc;  ///< The program itself, behind any link or wrapper.
  std::string version;         ///< Such as "13.0.88".

  /// Debian's or Ubuntu's, whose headers and libraries lie among the system's.
  bool is_system_package() const { return nvcc == "/usr/lib/nvidia-cuda-toolkit/bin/nvcc"; }
};

/// $WORKBOOK_NVCC if set; else the first of version 12 or later among $CUDACXX, the checkout's
/// .cuda, PATH and /usr/local/cuda. Throws Error, with the remedy, when there is none.
Toolkit find_toolkit();

}  // namespace workbook
