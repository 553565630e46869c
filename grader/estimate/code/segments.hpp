// Cuts a function into stretches that a warp runs from start to end.
#pragma once

#include <cstdint>
#include <vector>

#include "estimate/code/selection.hpp"

namespace workbook::estimate {

struct Stretch {
  std::uint32_t begin, head_end, end;  ///< As in Segment, but within the function.
  bool unrolls = false;
};

/// Takes the parts from the branches that become predicates.
std::vector<Stretch> cut_into_stretches(const ptx::Function& function, const RegisterFacts& facts,
                                        std::vector<Parts>& parts);

/// Whether it adds a constant to a register, in place or by way of a copy.
bool steps_a_counter(const ptx::Function& function, const RegisterFacts& facts,
                     std::uint32_t instruction);

}  // namespace workbook::estimate
