// Reads a compiled program's line tables, to find which source lines its host code came from.
#pragma once

#include <string>
#include <vector>

#include "toolchain/compiler.hpp"

namespace workbook {

struct LineRange {
  std::string path;  ///< A key of Compiled::files.
  int first = 0, last = 0;
};

/// The lines of each function called `name`, in any namespace, that host code calls or has inlined.
/// The linker has dropped the functions that nothing calls.
std::vector<LineRange> host_definitions(const Compiled& program, const std::string& name,
                                        bool sandboxed);

}  // namespace workbook
