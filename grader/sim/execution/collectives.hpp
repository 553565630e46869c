// Shuffles, votes, matches, reductions and warp barriers, whose lanes may come from several splits.
#pragma once

#include "sim/checks/checks.hpp"
#include "sim/machine/warp_state.hpp"

namespace workbook::sim {

/// Runs the collectives whose lanes have all come. False if there is none.
bool complete_collectives(WarpState& warp, Checks& checks);

/// When nothing else can run: announces a collective whose lanes will never all come, and runs it
/// without them. False if there is none.
bool break_stuck_collective(WarpState& warp, Checks& checks);

}  // namespace workbook::sim
