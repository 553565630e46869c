#include "ptx/barrier_places.hpp"

#include <algorithm>

#include "ptx/reach.hpp"

namespace workbook::ptx {
namespace {

bool is_block_barrier(const Instruction& instruction) {
  return (instruction.opcode == "bar" || instruction.opcode == "barrier") &&
         !instruction.has("warp") &&
         instruction.operands.size() == (instruction.has("red") ? 3 : 1);
}

bool leads_to_barrier(const Module& module, const Instruction& instruction) {
  if (instruction.opcode != "call") return is_block_barrier(instruction);
  const Operand* callee = callee_of(instruction);
  if (callee == nullptr || callee->kind != Operand::Kind::function) return false;
  const std::vector<std::uint32_t> reached = reach_of(module, callee->index).functions;
  return std::any_of(reached.begin(), reached.end(), [&](std::uint32_t function) {
    const std::vector<Instruction>& code = module.functions[function].instructions;
    return std::any_of(code.begin(), code.end(), is_block_barrier);
  });
}

/// What a thread runs on its way out of a function.
bool only_leaves(const Instruction& instruction) {
  const std::string& opcode = instruction.opcode;
  return opcode == "ret" || opcode == "exit" || opcode == "mov" || instruction.has("param") ||
         (opcode == "bra" && instruction.guard.empty());
}

}  // namespace

std::vector<BarrierPlace> barrier_places_of(const Module& module, const Function& function,
                                            const ControlFlow& flow) {
  const std::vector<Instruction>& code = function.instructions;
  std::vector<BarrierPlace> places;
  for (std::uint32_t at = 0; at < code.size(); ++at) {
    if (!leads_to_barrier(module, code[at])) continue;
    const std::vector<bool> reached = blocks_reached(flow, {flow.block_of[at]});
    BarrierPlace& place = places.emplace_back(BarrierPlace{at, std::vector<bool>(code.size())});
    for (std::uint32_t i = at + 1; i < code.size(); ++i) {
      place.follows[i] = reached[flow.block_of[i]] && !only_leaves(code[i]);
    }
  }
  return places;
}

}  // namespace workbook::ptx
