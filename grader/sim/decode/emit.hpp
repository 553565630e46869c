// Builds an instruction's list of operands. Destinations are added before sources.
#pragma once

#include "ptx/type.hpp"
#include "sim/program/instruction.hpp"

namespace workbook::sim {

/// A source whose undefined bits the instruction carries on to its results.
inline void add_data(Instruction& instruction, Operand operand, ptx::Type type) {
  operand.bits = type == ptx::Type::pred ? 1 : 8 * ptx::size_of(type);
  instruction.operation.operands.push_back(operand);
}

/// A source that decides what the instruction does, and so must be defined.
inline void add_source(Instruction& instruction, Operand operand, ptx::Type type) {
  operand.steers = true;
  add_data(instruction, operand, type);
}

inline void add_destination(Instruction& instruction, Operand operand, ptx::Type type) {
  add_data(instruction, operand, type);
  ++instruction.destinations;
}

}  // namespace workbook::sim
