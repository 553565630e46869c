// Has dwarf-reader read a module's DWARF. Those bytes derive from a student's source, so libdw gets
// them in a process of its own, with limits, and its answer is checked.
#pragma once

#include <string>

#include "dwarf/debug_info.hpp"

namespace workbook::debug {

/// Every index in the result is in range. Throws Error.
dwarf::DebugInfo read_dwarf(const std::string& ptx);

}  // namespace workbook::debug
