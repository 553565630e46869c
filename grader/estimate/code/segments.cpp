#include "estimate/code/segments.hpp"

#include <algorithm>

#include "ptx/control_flow.hpp"

namespace workbook::estimate {
namespace {

/// In machine instructions: what ptxas predicates, and the body of a loop that it unrolls.
constexpr std::uint32_t kMostPredicated = 10, kMostUnrolled = 24;
/// In PTX instructions, each of which has at most four results.
constexpr std::uint32_t kLongestStretch = kFirstRegister / 8;

std::uint32_t size_of_code(const std::vector<Parts>& parts, std::uint32_t begin,
                           std::uint32_t end) {
  std::uint32_t size = 0;
  for (std::uint32_t i = begin; i < end; ++i) {
    for (const Part& part : parts[i]) size += part.unit == Unit::branch ? 0 : part.count;
  }
  return size;
}

bool ends_a_stretch(const Parts& parts) { return !parts.empty() && parts[0].unit >= Unit::fence; }

/// Whether the blocks between `first` and its join are few, have no loop, and are entered only from
/// `first`.
bool can_predicate(const ptx::Function& function, const ptx::ControlFlow& flow,
                   const std::vector<Parts>& parts, std::uint32_t first) {
  const std::uint32_t join = flow.blocks[first].join;
  if (join == ptx::kNoBlock || join <= first) return false;
  const std::uint32_t begin = flow.blocks[first].end, end = flow.blocks[join].begin;
  if (end - begin > 8 * kMostPredicated || size_of_code(parts, begin, end) > kMostPredicated ||
      function.instructions[end].opcode == "ret") {
    return false;
  }
  for (std::uint32_t block = first; block < join; ++block) {
    const auto within = [](const auto& blocks, std::uint32_t low, std::uint32_t high) {
      return std::ranges::all_of(blocks, [=](auto other) { return other >= low && other <= high; });
    };
    if (!within(flow.blocks[block].successors, block + 1, join) ||
        !within(flow.blocks[block + 1].predecessors, first, block)) {
      return false;
    }
  }
  for (std::uint32_t i = begin - 1; i < end; ++i) {
    if (ends_a_stretch(parts[i]) && function.instructions[i].opcode != "bra") return false;
  }
  return true;
}

/// ptxas unrolls a small loop whose rounds it can count.
bool is_unrolled(const ptx::Function& function, const RegisterFacts& facts,
                 const std::vector<Parts>& parts, const Stretch& stretch) {
  const ptx::Instruction& last = function.instructions[stretch.end - 1];
  if (last.opcode != "bra" || last.guard.empty() || last.operands[0].index != stretch.begin ||
      stretch.end - stretch.begin > kLongestStretch / kUnrollFactor ||
      std::ranges::count(function.rolled_loops, stretch.begin) != 0 ||
      size_of_code(parts, stretch.begin, stretch.end) > kMostUnrolled) {
    return false;
  }
  const ptx::Instruction* test = facts.definition(last.guard[0]);
  return test != nullptr && test->opcode == "setp" &&
         std::ranges::any_of(test->operands, [&](const ptx::Operand& operand) {
           if (operand.kind != ptx::Operand::Kind::reg) return false;
           const auto& writes = facts[operand.index].writes;
           return !writes.empty() && writes.back() >= stretch.begin &&
                  steps_a_counter(function, facts, writes.back());
         });
}

}  // namespace

bool steps_a_counter(const ptx::Function& function, const RegisterFacts& facts,
                     std::uint32_t instruction) {
  const ptx::Instruction& add = function.instructions[instruction];
  return add.opcode == "add" && add.operands.size() == 3 &&
         add.operands[2].kind == ptx::Operand::Kind::integer &&
         add.operands[1].kind == ptx::Operand::Kind::reg &&
         facts[add.operands[1].index].writes.size() > 1;
}

std::vector<Stretch> cut_into_stretches(const ptx::Function& function, const RegisterFacts& facts,
                                        std::vector<Parts>& parts) {
  const ptx::ControlFlow flow = ptx::control_flow_of(function);
  const auto size = static_cast<std::uint32_t>(parts.size());
  std::vector<Stretch> stretches;
  for (std::uint32_t begin = 0; begin < size; begin = stretches.back().end) {
    std::uint32_t end = begin;
    while (true) {
      const std::uint32_t block = flow.block_of[end], last = end++;
      if (end == size || end - begin >= kLongestStretch) break;
      if (end < flow.blocks[block].end) {
        if (ends_a_stretch(parts[last])) break;
      } else if (can_predicate(function, flow, parts, block)) {
        end = flow.blocks[flow.blocks[block].join].begin;
        for (std::uint32_t i = last; i < end; ++i) {
          if (function.instructions[i].opcode == "bra") parts[i].clear();
        }
      } else {
        break;
      }
    }
    Stretch stretch{begin, std::min(end, flow.blocks[flow.block_of[begin]].end), end};
    stretch.unrolls = is_unrolled(function, facts, parts, stretch);
    stretches.push_back(stretch);
  }
  return stretches;
}

}  // namespace workbook::estimate
