// How a function uses each of its registers.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "ptx/control_flow.hpp"
#include "ptx/module.hpp"

namespace workbook::ptx {

struct RegisterUse {
  bool read = false;
  /// Set and used within one basic block, so its storage is free after instruction `last`.
  bool temporary = false;
  std::uint32_t last = 0;
  /// An instruction that some path reaches before the register has been set.
  std::optional<std::uint32_t> read_unset_at;
  /// Its value is, or is copied to, what a compare-and-swap expects.
  bool seeds_compare_and_swap = false;
};

std::vector<RegisterUse> register_use_of(const Function& function, const ControlFlow& flow);

}  // namespace workbook::ptx
