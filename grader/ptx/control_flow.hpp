// A function's basic blocks, and where the lanes that part at a branch meet again.
#pragma once

#include <cstdint>
#include <vector>

#include "ptx/module.hpp"

namespace workbook::ptx {

constexpr std::uint32_t kNoBlock = UINT32_MAX;

struct BasicBlock {
  std::uint32_t begin = 0, end = 0;  ///< Instructions.
  std::vector<std::uint32_t> successors, predecessors;
  /// Its immediate post-dominator; kNoBlock if its paths meet only by leaving the function.
  std::uint32_t join = kNoBlock;
};

struct ControlFlow {
  std::vector<BasicBlock> blocks;
  std::vector<std::uint32_t> block_of;  ///< By instruction.
};

ControlFlow control_flow_of(const Function& function);

/// By block: whether it is one of `starts`, or can be reached from one, without entering `avoided`.
std::vector<bool> blocks_reached(const ControlFlow& flow, std::vector<std::uint32_t> starts,
                                 std::uint32_t avoided = kNoBlock);

}  // namespace workbook::ptx
