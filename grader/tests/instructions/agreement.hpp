// When the simulator agrees with a GPU: bit for bit, or within a bound for an approximate form.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>

#include "instruction.hpp"
#include "kernel.hpp"
#include "operands.hpp"

namespace workbook::testing {

/// False for the operands on which PTX fixes no result and GPUs need not agree.
bool is_compared(const Instruction& instruction, const Operands& operands, std::size_t sample);

bool is_approximate(const Instruction& instruction);

/// Empty if they agree; else the operands and both results.
std::string describe_difference(const Instruction& instruction, const Operands& operands,
                                std::size_t sample, std::uint64_t sim, std::uint64_t gpu);

}  // namespace workbook::testing
