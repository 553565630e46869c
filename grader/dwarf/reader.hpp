// Reads a module's DWARF with libdw.
#pragma once

#include <string_view>

#include "dwarf/debug_info.hpp"

namespace workbook::dwarf {

/// What cannot be read is left out. Throws ptx::ParseError.
DebugInfo read_debug_info(std::string_view ptx);

}  // namespace workbook::dwarf
