#include "ptx/register_use.hpp"

#include <algorithm>

namespace workbook::ptx {
namespace {

/// For one register: the blocks that read it before setting it, and those that surely set it.
struct Occurrences {
  std::vector<std::pair<std::uint32_t, std::uint32_t>> exposed_reads;  // Block and instruction.
  std::vector<std::uint32_t> setting_blocks;
  std::uint32_t first_block = kNoBlock;

  bool set_in(std::uint32_t block) const {
    return !setting_blocks.empty() && setting_blocks.back() == block;
  }
};

std::vector<Occurrences> scan_occurrences(const Function& function, const ControlFlow& flow,
                                          std::vector<RegisterUse>& uses) {
  std::vector<Occurrences> all(uses.size());
  for (std::uint32_t i = 0; i < function.instructions.size(); ++i) {
    const Instruction& instruction = function.instructions[i];
    const std::uint32_t block = flow.block_of[i];
    const auto touch = [&](std::uint32_t reg) {
      uses[reg].last = i;
      all[reg].first_block = std::min(all[reg].first_block, block);
    };
    const auto read = [&](std::uint32_t reg) {
      touch(reg);
      uses[reg].read = true;
      if (!all[reg].set_in(block)) all[reg].exposed_reads.emplace_back(block, i);
    };
    const auto write = [&](std::uint32_t reg) {
      touch(reg);
      if (instruction.guard.empty() && !all[reg].set_in(block)) {
        all[reg].setting_blocks.push_back(block);
      }
    };
    for_each_register_read(instruction, read);
    for_each_register_written(instruction, write);
  }
  return all;
}

/// Walks back from each read until the register is set, or the function's start is reached.
/// `visited` holds, by block, the last register whose walk came by.
std::optional<std::uint32_t> first_unset_read(const ControlFlow& flow, std::uint32_t reg,
                                              const Occurrences& occurrences,
                                              std::vector<std::uint32_t>& visited) {
  const auto& setting = occurrences.setting_blocks;
  if (!setting.empty() && setting[0] == 0 && occurrences.exposed_reads[0].first != 0) return {};
  for (const auto& [start, instruction] : occurrences.exposed_reads) {
    std::vector<std::uint32_t> pending{start};
    while (!pending.empty()) {
      const std::uint32_t block = pending.back();
      pending.pop_back();
      if (block == 0) return instruction;
      for (const std::uint32_t before : flow.blocks[block].predecessors) {
        if (visited[before] == reg) continue;
        visited[before] = reg;
        if (!std::binary_search(setting.begin(), setting.end(), before)) pending.push_back(before);
      }
    }
  }
  return std::nullopt;
}

void mark_compare_and_swap_seeds(const Function& function, std::vector<RegisterUse>& uses) {
  std::vector<std::uint32_t> pending;
  const auto mark = [&](std::uint32_t reg) {
    if (!uses[reg].seeds_compare_and_swap) pending.push_back(reg);
    uses[reg].seeds_compare_and_swap = true;
  };
  for (const Instruction& instruction : function.instructions) {
    if (instruction.opcode == "atom" && instruction.has("cas") && instruction.operands.size() > 2) {
      for_each_register(instruction.operands[2], mark);
    }
  }
  if (pending.empty()) return;

  std::vector<std::vector<const Operand*>> copied_from(uses.size());
  for (const Instruction& instruction : function.instructions) {
    if ((instruction.opcode == "mov" || instruction.opcode == "cvt") &&
        instruction.operands.size() == 2) {
      for_each_register(instruction.operands[0], [&](std::uint32_t reg) {
        copied_from[reg].push_back(&instruction.operands[1]);
      });
    }
  }
  while (!pending.empty()) {
    const std::uint32_t reg = pending.back();
    pending.pop_back();
    for (const Operand* source : copied_from[reg]) for_each_register(*source, mark);
  }
}

void mark_stores_and_masks(const Function& function, std::vector<RegisterUse>& uses) {
  for (const Instruction& instruction : function.instructions) {
    bool is_mask = instruction.opcode == "activemask";
    if (instruction.opcode == "mov") {
      for_each_register_read(instruction,
                             [&](std::uint32_t reg) { is_mask |= uses[reg].holds_active_mask; });
    }
    for_each_register_written(instruction,
                              [&](std::uint32_t reg) { uses[reg].holds_active_mask = is_mask; });
    if (instruction.opcode != "st" || instruction.operands.size() < 2 ||
        instruction.modifiers.empty()) {
      continue;
    }
    const std::optional<Type> stored = type_named(instruction.modifiers.back());
    for_each_register(instruction.operands[1], [&](std::uint32_t reg) {
      uses[reg].stored_whole |= stored && size_of(*stored) == size_of(function.registers[reg].type);
    });
  }
}

}  // namespace

bool writes_first_operand(const Instruction& instruction) {
  const std::string& opcode = instruction.opcode;
  if (instruction.operands.empty() || instruction.operands[0].kind == Operand::Kind::address) {
    return false;
  }
  if (opcode == "bar" || opcode == "barrier") return instruction.has("red");
  return opcode != "brx" && opcode != "call" && opcode != "nanosleep" && opcode != "stackrestore" &&
         opcode != "cp";
}

std::vector<RegisterUse> register_use_of(const Function& function, const ControlFlow& flow) {
  std::vector<RegisterUse> uses(function.registers.size());
  const std::vector<Occurrences> all = scan_occurrences(function, flow, uses);
  std::vector<std::uint32_t> visited(flow.blocks.size(), UINT32_MAX);
  for (std::uint32_t reg = 0; reg < uses.size(); ++reg) {
    if (all[reg].exposed_reads.empty()) {
      uses[reg].temporary = all[reg].first_block == flow.block_of[uses[reg].last];
    } else {
      uses[reg].read_unset_at = first_unset_read(flow, reg, all[reg], visited);
    }
  }
  mark_compare_and_swap_seeds(function, uses);
  mark_stores_and_masks(function, uses);
  return uses;
}

}  // namespace workbook::ptx
