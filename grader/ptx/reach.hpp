// What a kernel can reach: the functions that it may call, and the shared variables they use.
#pragma once

#include <cstdint>
#include <map>
#include <vector>

#include "ptx/module.hpp"

namespace workbook::ptx {

struct Reach {
  std::vector<std::uint32_t> functions;  ///< The kernel first.
  /// From each shared variable to its offset in the block's shared memory. The `extern` ones all
  /// lie at the end.
  std::map<std::uint32_t, std::uint64_t> shared_offsets;
  std::uint64_t static_shared_bytes = 0;
};

Reach reach_of(const Module& module, std::uint32_t kernel);

/// For each of the module's variables, whether an instruction or an initialiser names it.
std::vector<bool> used_variables(const Module& module);

/// What a `call` calls: a function, or a register that points to one. Null if it is malformed.
const Operand* callee_of(const Instruction& call);

}  // namespace workbook::ptx
