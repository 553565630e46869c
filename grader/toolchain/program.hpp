// How to start a compiled program on the stand-in runtime.
#pragma once

#include <filesystem>
#include <optional>

#include "process/process.hpp"
#include "toolchain/compiler.hpp"

namespace workbook {

/// The library's path. Throws Error, with the remedy, if it is not there.
std::filesystem::path stand_in_runtime();

/// For g++, to link the stand-in runtime by the path `library`.
std::vector<std::string> stand_in_link_options(const std::filesystem::path& library,
                                               const std::filesystem::path& compiler_home);

/// Given `sandbox_scratch`, an empty folder, the program is confined to it, and runs from copies
/// made there, so that it needs no access to the cache or the grader's installation.
ProcessRequest program_request(const Compiled& program,
                               const std::optional<std::filesystem::path>& sandbox_scratch);

}  // namespace workbook
