// Gives registers their rows. PTX has a new register for nearly every result; reusing the rows of
// temporaries keeps a block's registers in the processor's cache.
#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <vector>

#include "ptx/register_use.hpp"
#include "sim/base/registers.hpp"

namespace workbook::sim {

class RowAllocator {
 public:
  RowAllocator(const ptx::Function& function, const std::vector<ptx::RegisterUse>& uses)
      : function_(function), uses_(uses), assigned_(uses.size()) {}

  Operand operand_of(std::uint32_t reg);
  /// Lasts until the end of the PTX instruction.
  Operand scratch(ptx::Type type);
  void finish_instruction(std::uint32_t index);
  std::uint32_t rows() const { return rows_; }

 private:
  // Lanes at different places in the code share a frame, so a row is reused only for a register
  // that lays its lanes out in the same way.
  enum Layout { predicate, narrow, wide };
  struct Held {
    Layout layout;
    std::uint32_t row;
  };
  static Layout layout_of(ptx::Type type);
  Operand take(Layout layout, bool reuse);

  const ptx::Function& function_;
  const std::vector<ptx::RegisterUse>& uses_;
  std::vector<std::optional<Operand>> assigned_;
  std::array<std::vector<std::uint32_t>, 3> free_;
  std::multimap<std::uint32_t, Held> held_until_;
  std::uint32_t rows_ = 0;
};

}  // namespace workbook::sim
