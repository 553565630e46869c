// The barriers of a block. A thread that has exited counts as having arrived.
#pragma once

#include "sim/checks/checks.hpp"
#include "sim/machine/block_state.hpp"

namespace workbook::sim {

void release_complete_barriers(BlockState& block, Checks& checks);
/// Announces threads that wait for each other, and lets them go on.
void break_barrier_deadlock(BlockState& block, Checks& checks);

}  // namespace workbook::sim
