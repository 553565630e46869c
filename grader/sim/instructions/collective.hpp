// Shuffles, votes, matches and warp barriers, which gather their lanes from across splits.
#pragma once

#include "sim/execution/warp.hpp"

namespace workbook::sim {

/// Runs the collectives whose lanes have all come. False if there is none.
bool complete_collectives(Warp& warp);

/// When nothing else can run: reports a collective whose lanes will never all come, and runs it
/// without them. False if there is none.
bool break_stuck_collective(Warp& warp);

}  // namespace workbook::sim
