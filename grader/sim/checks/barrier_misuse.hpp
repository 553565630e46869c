// Finds barriers and warp collectives that the wrong threads reach.
#pragma once

#include <cstdint>

#include "sim/execution/block.hpp"

namespace workbook::sim {

/// For a whole-block barrier that is about to let its threads go.
void check_block_barrier(Block& block, std::uint32_t number);
void report_barrier_deadlock(Block& block);

/// `lanes` run a collective whose mask leaves them out.
void report_absent_from_mask(Warp& warp, const Instruction& instruction, LaneMask lanes);
/// `split` waits at a collective for `missing`, which will never come.
void report_missing_lanes(Warp& warp, const Split& split, LaneMask missing);

}  // namespace workbook::sim
