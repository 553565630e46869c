// Which machine instructions a PTX instruction becomes.
#pragma once

#include <cstdint>
#include <vector>

#include "estimate/code/machine_code.hpp"
#include "estimate/code/register_facts.hpp"

namespace workbook::estimate {

struct Part {
  Unit unit;
  std::uint8_t count = 1, chain = 1;
};

/// Each part follows from the one before. There are none for what costs nothing.
using Parts = std::vector<Part>;

/// By instruction. One that ptxas folds into its only user has no parts.
std::vector<Parts> select_instructions(const ptx::Function& function, const RegisterFacts& facts);

/// Fills in all that depends on the instruction alone.
InstructionInfo describe_instruction(const ptx::Instruction& instruction,
                                     const RegisterFacts& facts);

}  // namespace workbook::estimate
