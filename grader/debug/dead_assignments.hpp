// Even under -G, nvcc drops a calculation whose result is never used, and it describes no bool
// that stays in a predicate. The variable would seem to keep the value from before, so it is given
// none from that line on.
#pragma once

#include "debug/function_map.hpp"

namespace workbook::debug {

/// Sets `stale_from` in the assignments that such a line follows, and `expired` in the loops round
/// it.
void mark_dead_assignments(const DebugModule& module, FunctionMap& map);

}  // namespace workbook::debug
