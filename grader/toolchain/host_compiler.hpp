// Finds the C++ compiler that nvcc leans on.
#pragma once

#include <filesystem>
#include <optional>
#include <string>

namespace workbook {

/// As nvcc reads -ccbin. Nothing if there is none.
std::optional<std::filesystem::path> host_compiler_named(const std::string& program_or_folder);

/// $CUDAHOSTCXX or $NVCC_CCBIN if set, else g++. Throws Error, with the remedy.
std::filesystem::path find_host_compiler();

/// The folder that holds its bin and lib, such as /usr, though `compiler` be a link or a wrapper.
std::filesystem::path host_compiler_home(const std::filesystem::path& compiler);

/// Whether its programs would need a newer C++ library than the system's, as conda's g++ may.
bool has_own_cxx_library(const std::filesystem::path& home);

}  // namespace workbook
