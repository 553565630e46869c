#include "sim/decode/row_allocator.hpp"

namespace workbook::sim {

RowAllocator::Layout RowAllocator::layout_of(ptx::Type type) {
  if (type == ptx::Type::pred) return predicate;
  return ptx::size_of(type) == 8 ? wide : narrow;
}

Operand RowAllocator::take(Layout layout, bool reuse) {
  Operand operand{.row = rows_, .wide = layout == wide};
  if (reuse && !free_[layout].empty()) {
    operand.row = free_[layout].back();
    free_[layout].pop_back();
  } else {
    rows_ += operand.wide ? 2 : 1;
  }
  return operand;
}

Operand RowAllocator::operand_of(std::uint32_t reg) {
  if (!assigned_[reg]) {
    const Layout layout = layout_of(function_.registers[reg].type);
    assigned_[reg] = take(layout, uses_[reg].temporary);
    if (uses_[reg].temporary)
      held_until_.emplace(uses_[reg].last, Held{layout, assigned_[reg]->row});
  }
  return *assigned_[reg];
}

Operand RowAllocator::scratch(ptx::Type type) {
  const Operand operand = take(layout_of(type), true);
  held_until_.emplace(0, Held{layout_of(type), operand.row});
  return operand;
}

void RowAllocator::finish_instruction(std::uint32_t index) {
  const auto end = held_until_.upper_bound(index);
  for (auto held = held_until_.begin(); held != end; ++held) {
    free_[held->second.layout].push_back(held->second.row);
  }
  held_until_.erase(held_until_.begin(), end);
}

}  // namespace workbook::sim
