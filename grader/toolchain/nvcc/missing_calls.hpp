// Lets a program name functions of NVIDIA's that the stand-in runtime lacks. One is `unsupported`
// only when it is called.
#pragma once

#include <filesystem>
#include <optional>
#include <set>
#include <string>
#include <string_view>

#include "toolchain/build_directory.hpp"

namespace workbook {

/// Those among the undefined references in a linker's `output`.
std::set<std::string> missing_calls_in(std::string_view output);

/// Those that the headers in `folder` declare.
std::set<std::string> missing_calls_of_headers(const std::filesystem::path& folder);

/// Makes an object in `directory` that defines them, and returns its path. Throws Error.
std::filesystem::path define_missing_calls(const BuildDirectory& directory,
                                           const std::set<std::string>& names, bool hidden = false);

/// A library to link in place of the driver's, which NVIDIA's wheels lack; the program then loads
/// the real one. It defines those of the missing `names` that are the driver's, if any are.
std::optional<std::filesystem::path> driver_stub(const BuildDirectory& directory,
                                                 const std::set<std::string>& names);

}  // namespace workbook
