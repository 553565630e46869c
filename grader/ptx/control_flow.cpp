#include "ptx/control_flow.hpp"

namespace workbook::ptx {
namespace {

bool is_branch(const Instruction& instruction) {
  return instruction.opcode == "bra" || instruction.opcode == "brx";
}

bool leaves_function(const Instruction& instruction) {
  return instruction.opcode == "ret" || instruction.opcode == "exit" ||
         instruction.opcode == "trap";
}

template <typename Visit>
void for_each_target(const Instruction& instruction, const Visit& visit) {
  for (const Operand& operand : instruction.operands) {
    for_each_part(operand, [&](const Operand& part) {
      if (part.kind == Operand::Kind::label) visit(part.index);
    });
  }
}

ControlFlow split_into_blocks(const std::vector<Instruction>& code) {
  std::vector<bool> starts_block(code.size() + 1);
  starts_block[0] = true;
  for (std::size_t i = 0; i < code.size(); ++i) {
    if (is_branch(code[i]) || leaves_function(code[i])) starts_block[i + 1] = true;
    for_each_target(code[i], [&](std::uint32_t target) { starts_block[target] = true; });
  }
  ControlFlow flow;
  for (std::uint32_t i = 0; i < code.size(); ++i) {
    if (starts_block[i]) flow.blocks.push_back({.begin = i});
    flow.blocks.back().end = i + 1;
    flow.block_of.push_back(flow.blocks.size() - 1);
  }
  for (std::uint32_t block = 0; block < flow.blocks.size(); ++block) {
    const auto link = [&](std::uint32_t instruction) {
      flow.blocks[block].successors.push_back(flow.block_of[instruction]);
      flow.blocks[flow.block_of[instruction]].predecessors.push_back(block);
    };
    const Instruction& last = code[flow.blocks[block].end - 1];
    for_each_target(last, link);
    if (!last.guard.empty() || !(is_branch(last) || leaves_function(last))) {
      link(flow.blocks[block].end);
    }
  }
  return flow;
}

/// The blocks that can reach `exit`, in post-order of the reversed graph.
std::vector<std::uint32_t> post_order_from(const std::vector<BasicBlock>& blocks,
                                           std::uint32_t exit) {
  std::vector<std::uint32_t> order;
  std::vector<bool> seen(blocks.size());
  std::vector<std::pair<std::uint32_t, std::size_t>> path{{exit, 0}};
  while (!path.empty()) {
    auto& [block, next] = path.back();
    if (next == blocks[block].predecessors.size()) {
      order.push_back(block);
      path.pop_back();
    } else if (const std::uint32_t before = blocks[block].predecessors[next++]; !seen[before]) {
      seen[before] = true;
      path.emplace_back(before, 0);
    }
  }
  return order;
}

/// Cooper, Harvey and Kennedy's iteration, on the reversed graph.
void find_joins(std::vector<BasicBlock>& blocks) {
  const auto exit = static_cast<std::uint32_t>(blocks.size());
  blocks.push_back({.join = exit});
  for (std::uint32_t block = 0; block < exit; ++block) {
    if (blocks[block].successors.empty()) blocks[exit].predecessors.push_back(block);
  }
  const std::vector<std::uint32_t> order = post_order_from(blocks, exit);
  std::vector<std::uint32_t> rank(blocks.size());
  for (std::uint32_t i = 0; i < order.size(); ++i) rank[order[i]] = i;

  const auto meet = [&](std::uint32_t a, std::uint32_t b) {
    while (a != b) {
      std::uint32_t& lower = rank[a] < rank[b] ? a : b;
      lower = blocks[lower].join;
    }
    return a;
  };
  for (bool changed = true; changed;) {
    changed = false;
    for (auto next = order.rbegin() + 1; next != order.rend(); ++next) {
      BasicBlock& block = blocks[*next];
      std::uint32_t join = block.successors.empty() ? exit : kNoBlock;
      for (const std::uint32_t after : block.successors) {
        if (blocks[after].join != kNoBlock) join = join == kNoBlock ? after : meet(join, after);
      }
      changed |= join != block.join;
      block.join = join;
    }
  }
  blocks.pop_back();
  for (BasicBlock& block : blocks) {
    if (block.join == exit) block.join = kNoBlock;
  }
}

}  // namespace

ControlFlow control_flow_of(const Function& function) {
  ControlFlow flow = split_into_blocks(function.instructions);
  find_joins(flow.blocks);
  return flow;
}

std::vector<bool> blocks_reached(const ControlFlow& flow, std::vector<std::uint32_t> starts,
                                 std::uint32_t avoided) {
  std::vector<bool> reached(flow.blocks.size());
  while (!starts.empty()) {
    const std::uint32_t block = starts.back();
    starts.pop_back();
    if (block == avoided || reached[block]) continue;
    reached[block] = true;
    const std::vector<std::uint32_t>& successors = flow.blocks[block].successors;
    starts.insert(starts.end(), successors.begin(), successors.end());
  }
  return reached;
}

}  // namespace workbook::ptx
