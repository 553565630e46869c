// Even under -G, nvcc drops a calculation whose result is never used. Its variable would seem to
// keep the value from before, so it is given none from that line on.
#pragma once

#include "debug/function_map.hpp"

namespace workbook::debug {

/// Sets `stale_from` in the assignments that such a line follows.
void mark_dead_assignments(const DebugModule& module, FunctionMap& map);

}  // namespace workbook::debug
