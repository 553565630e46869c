// Finds the C++ compiler that nvcc leans on.
#pragma once

#include <filesystem>

namespace workbook {

/// $CUDAHOSTCXX or $NVCC_CCBIN if set, else g++. Throws Error, with the remedy.
std::filesystem::path find_host_compiler();

/// The folder that holds its bin and lib, such as /usr, though `compiler` be a link or a wrapper.
std::filesystem::path host_compiler_home(const std::filesystem::path& compiler);

/// Whether its programs would need a newer C++ library than the system's, as conda's g++ may.
bool has_own_cxx_library(const std::filesystem::path& home);

}  // namespace workbook
