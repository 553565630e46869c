// nvcc's DWARF omits every assignment of a comparison to a bool, as in `bool inside = i < n;`, and
// with it often the variable. These are put back from the source.
#pragma once

#include "debug/function_map.hpp"

namespace workbook::debug {

/// Where it cannot tell which result is which variable's, they have no value from there on.
void add_lost_booleans(const DebugModule& module, FunctionMap& map);

}  // namespace workbook::debug
