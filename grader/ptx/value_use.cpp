#include "ptx/value_use.hpp"

#include <algorithm>

#include "ptx/register_use.hpp"

namespace workbook::ptx {
namespace {

const Operand* address_in(const Instruction& instruction) {
  const auto found =
      std::find_if(instruction.operands.begin(), instruction.operands.end(),
                   [](const Operand& operand) { return operand.kind == Operand::Kind::address; });
  return found != instruction.operands.end() && !found->members.empty() ? &*found : nullptr;
}

bool is_same_address(const Operand* a, const Operand* b) {
  if (a == nullptr || b == nullptr) return false;
  const Operand &base = a->members[0], &other = b->members[0];
  return a->value == b->value && base.kind == other.kind && base.index == other.index &&
         base.value == other.value;
}

bool reads_memory(const Instruction& instruction) {
  return instruction.opcode == "ld" || instruction.opcode == "atom";
}

}  // namespace

ValueFlow::ValueFlow(const Function& function, const ControlFlow& flow)
    : function_(function),
      flow_(flow),
      pointees_(function.registers.size()),
      readers_(function.registers.size() + 1) {
  for (std::uint32_t i = 0; i < function.instructions.size(); ++i) {
    const Instruction& instruction = function.instructions[i];
    for_each_register_read(instruction, [&](std::uint32_t reg) { readers_[reg].push_back(i); });
    if (address_in(instruction) != nullptr) {
      const std::uint32_t variable = variable_of(instruction);
      if (variable != 0 && reads_memory(instruction)) readers_[variable].push_back(i);
      continue;
    }
    for (std::size_t k = 1; k < instruction.operands.size(); ++k) {
      if (const std::uint32_t variable = pointee_of(instruction.operands[k])) {
        for_each_register_written(instruction,
                                  [&](std::uint32_t reg) { pointees_[reg] = variable; });
      }
    }
  }
}

std::uint32_t ValueFlow::pointee_of(const Operand& operand) {
  if (operand.kind == Operand::Kind::reg) return pointees_[operand.index];
  if (operand.kind != Operand::Kind::variable && operand.kind != Operand::Kind::frame) return 0;
  const auto [known, added] =
      variables_.try_emplace({operand.kind, operand.index}, readers_.size());
  if (added) readers_.emplace_back();
  return known->second;
}

std::uint32_t ValueFlow::variable_of(const Instruction& access) {
  const Operand* address = address_in(access);
  if (address == nullptr || (!access.has("shared") && !access.has("local"))) return 0;
  const std::uint32_t variable = pointee_of(address->members[0]);
  return variable != 0 ? variable : function_.registers.size();
}

bool ValueFlow::controls_read(std::uint32_t branch, const Instruction& load) {
  const auto [known, added] = controlled_.try_emplace(branch);
  std::vector<std::uint32_t>& reads = known->second;
  const BasicBlock& from = flow_.blocks[flow_.block_of[branch]];
  if (added) {
    const std::vector<bool> reached = blocks_reached(flow_, from.successors, from.join);
    for (std::uint32_t i = 0; i < function_.instructions.size(); ++i) {
      const Instruction& instruction = function_.instructions[i];
      if (reached[flow_.block_of[i]] && reads_memory(instruction)) reads.push_back(i);
    }
  }
  return std::any_of(reads.begin(), reads.end(), [&](std::uint32_t read) {
    const std::uint32_t block = flow_.block_of[read];
    return is_same_address(address_in(function_.instructions[read]), address_in(load)) &&
           blocks_reached(flow_, flow_.blocks[block].successors, from.join)[block];
  });
}

ValueUse ValueFlow::use_of(std::uint32_t load) {
  const Instruction& loading = function_.instructions[load];
  ValueUse use;
  std::vector<bool> holds(readers_.size());
  std::vector<std::uint32_t> pending;
  const auto reach = [&](std::uint32_t reg) {
    if (!holds[reg]) pending.push_back(reg);
    holds[reg] = true;
  };
  for_each_register_written(loading, reach);
  while (!pending.empty() && !use.polls) {
    const std::uint32_t reg = pending.back();
    pending.pop_back();
    for (const std::uint32_t index : readers_[reg]) {
      const Instruction& reader = function_.instructions[index];
      if (reader.opcode == "bra" || reader.opcode == "brx") {
        use.decides = true;
        use.polls |= controls_read(index, loading);
      }
      // Another function may do anything with it.
      use.polls |= reader.opcode == "st" && reader.has("param");
      use.stored |= address_in(reader) != nullptr;
      for_each_register_written(reader, reach);
      // One thread may fetch a flag for its block. Within one array, data goes no further.
      const std::uint32_t variable = reader.opcode == "st" ? variable_of(reader) : 0;
      if (variable != 0 && variable != variable_of(loading)) reach(variable);
    }
  }
  return use;
}

}  // namespace workbook::ptx
