// What a collective computes, once its lanes have all come.
#pragma once

#include <span>

#include "sim/checks/checks.hpp"
#include "sim/machine/warp_state.hpp"

namespace workbook::sim {

/// Lanes that have come by one instruction.
struct LaneGroup {
  Frame* frame;
  const Instruction* instruction;
  LaneMask lanes;

  Operand input(std::uint32_t index) const {
    return instruction->operand(instruction->destinations + index);
  }
};

void run_exchange(WarpState& warp, Checks& checks, std::span<const LaneGroup> groups);

/// The same, but quicker, for 32 running lanes whose masks are all full.
void run_whole_warp_exchange(WarpState& warp, Checks& checks, const LaneGroup& group);

}  // namespace workbook::sim
