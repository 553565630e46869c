// Finds the C++ compiler that nvcc leans on.
#pragma once

#include <filesystem>
#include <optional>
#include <string>

namespace workbook {

/// Every nvcc that we take accepts version 12, and its C++ library is no newer than the grader's.
constexpr const char* kHowToGetHostCompiler =
    "get g++ 12 from conda-forge, with micromamba (https://mamba.readthedocs.io) or conda:\n"
    "  micromamba create -y -p ~/gxx -c conda-forge gxx=12 binutils\n"
    "  export PATH=~/gxx/bin:$PATH";

/// As nvcc reads -ccbin. Nothing if there is none.
std::optional<std::filesystem::path> host_compiler_named(const std::string& program_or_folder);

/// $CUDAHOSTCXX or $NVCC_CCBIN if set, else g++. Throws Error, with the remedy.
std::filesystem::path find_host_compiler();

/// The folder that holds its bin and lib, such as /usr, though `compiler` be a link or a wrapper.
std::filesystem::path host_compiler_home(const std::filesystem::path& compiler);

/// Whether its programs would need a newer C++ library than the system's, as conda's g++ may.
bool has_own_cxx_library(const std::filesystem::path& home);

}  // namespace workbook
