#include "estimate/code/register_facts.hpp"

#include <algorithm>
#include <bit>

#include "ptx/register_use.hpp"

namespace workbook::estimate {
namespace {

using Kind = ptx::Operand::Kind;

constexpr int kMostLowZeros = 4;
/// Facts flow forward in one pass, and round a loop in each further one.
constexpr int kMostFactPasses = 16;

std::uint8_t zeros_of(std::uint64_t value) {
  return std::min(std::countr_zero(value), kMostLowZeros);
}

}  // namespace

RegisterFacts::RegisterFacts(const ptx::Function& function)
    : function_(function), registers_(function.registers.size(), {.low_zeros = kMostLowZeros}) {
  for (std::uint32_t i = 0; i < function.instructions.size(); ++i) {
    const ptx::Instruction& instruction = function.instructions[i];
    if (instruction.opcode == "bra") {
      if (instruction.operands[0].index <= i) loops_.push_back({instruction.operands[0].index, i});
    }
    ptx::for_each_register_read(instruction, [&](auto reg) { registers_[reg].reads.push_back(i); });
    ptx::for_each_register_written(instruction,
                                   [&](auto reg) { registers_[reg].writes.push_back(i); });
  }
  bool changed = true;
  for (int pass = 0; changed && pass < kMostFactPasses; ++pass) {
    changed = false;
    for (const ptx::Instruction& instruction : function.instructions) {
      ptx::for_each_register_written(instruction, [&](std::uint32_t index) {
        Register& reg = registers_[index];
        const std::uint8_t zeros = std::min(reg.low_zeros, low_zeros_of_result(instruction));
        const bool uniform = reg.uniform && has_uniform_result(instruction);
        changed |= zeros != reg.low_zeros || uniform != reg.uniform;
        reg.low_zeros = zeros;
        reg.uniform = uniform;
      });
    }
  }
}

const ptx::Instruction* RegisterFacts::definition(const ptx::Operand& operand) const {
  if (operand.kind != Kind::reg || registers_[operand.index].writes.size() != 1) return nullptr;
  return &function_.instructions[registers_[operand.index].writes[0]];
}

std::uint8_t RegisterFacts::low_zeros(const ptx::Operand& operand) const {
  switch (operand.kind) {
    case Kind::reg:
      return registers_[operand.index].low_zeros;
    case Kind::integer:
    case Kind::variable:  // ptxas lays shared arrays out itself.
      return zeros_of(operand.value);
    case Kind::address:
      return std::min(zeros_of(operand.value),
                      operand.members.empty() ? zeros_of(0) : low_zeros(operand.members[0]));
    default:
      return 0;
  }
}

std::uint8_t RegisterFacts::low_zeros_of_result(const ptx::Instruction& instruction) const {
  const std::string& opcode = instruction.opcode;
  const auto of = [&](std::size_t k) -> int {
    return k < instruction.operands.size() ? low_zeros(instruction.operands[k]) : 0;
  };
  int zeros = 0;
  if (opcode == "mov" || opcode == "cvt" || opcode == "cvta") {
    zeros = of(1);
  } else if (opcode == "add" || opcode == "sub" || opcode == "or" || opcode == "xor" ||
             opcode == "selp") {
    zeros = std::min(of(1), of(2));
  } else if (opcode == "and") {
    zeros = std::max(of(1), of(2));
  } else if (opcode == "shl" && instruction.operands.size() == 3) {
    const ptx::Operand& amount = instruction.operands[2];
    zeros = of(1) + (amount.kind == Kind::integer ? static_cast<int>(amount.value % 64) : 0);
  } else if (opcode == "mul" && !instruction.has("hi")) {
    zeros = of(1) + of(2);
  } else if (opcode == "mad" && !instruction.has("hi")) {
    zeros = std::min(of(1) + of(2), of(3));
  }
  return std::min(zeros, kMostLowZeros);
}

bool RegisterFacts::is_uniform(const ptx::Operand& operand) const {
  bool uniform = true;
  ptx::for_each_part(operand, [&](const ptx::Operand& part) {
    if (part.kind == Kind::reg) uniform &= registers_[part.index].uniform;
    if (part.kind == Kind::special) {
      uniform &= !part.name.starts_with("%tid") && !part.name.starts_with("%lane");
    }
  });
  return uniform;
}

bool RegisterFacts::has_uniform_result(const ptx::Instruction& instruction) const {
  if (instruction.opcode == "atom" || instruction.has("local") ||
      (instruction.has("param") && !function_.kernel)) {
    return false;
  }
  return std::all_of(instruction.operands.begin() + 1, instruction.operands.end(),
                     [&](const ptx::Operand& operand) { return is_uniform(operand); });
}

bool RegisterFacts::is_loop_invariant(const ptx::Operand& operand,
                                      std::uint32_t instruction) const {
  const Loop* innermost = nullptr;
  for (const Loop& loop : loops_) {
    if (loop.first > instruction || loop.last < instruction) continue;
    if (innermost == nullptr || loop.first > innermost->first) innermost = &loop;
  }
  if (innermost == nullptr) return false;
  return operand.kind != Kind::reg ||
         std::ranges::none_of(registers_[operand.index].writes, [&](std::uint32_t write) {
           return write >= innermost->first && write <= innermost->last;
         });
}

}  // namespace workbook::estimate
