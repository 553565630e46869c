// Puts straight code in the order that ptxas would: loads as early as they may go.
#pragma once

#include <cstdint>
#include <vector>

#include "estimate/code/machine_code.hpp"

namespace workbook::estimate {

/// What the scheduler must know of an access.
struct MemoryUse {
  enum class Space : std::uint8_t { any, global, shared, local, read_only };
  Space space = Space::any;
  bool writes = false;
  std::uint64_t base = 0;  ///< Equal for addresses that differ only in their offsets.
  std::int64_t offset = 0, bytes = 0;

  bool conflicts_with(const MemoryUse& other) const;
};

/// `base` tells its address's register or variable apart from others.
MemoryUse memory_use_of(const ptx::Instruction& instruction, std::uint64_t base);
const ptx::Operand& address_of(const ptx::Instruction& instruction);

/// `uses` is by slot. Loads that are under way take no more than `spare_registers`.
void schedule(Sequence& sequence, const std::vector<MemoryUse>& uses,
              std::uint32_t spare_registers);

}  // namespace workbook::estimate
