// What a warp's access would cost on a GPU: sectors of global memory, and conflicts of banks.
#pragma once

#include <cstdint>

#include "sim/memory/footprint.hpp"

namespace workbook::sim {

std::uint32_t count_scattered_sectors(const Footprint& footprint);

inline std::uint32_t count_sectors(const Footprint& footprint) {
  const std::uint32_t spanned =
      footprint.highest / kSectorBytes - footprint.lowest / kSectorBytes + 1;
  return footprint.contiguous || spanned <= 2 ? spanned : count_scattered_sectors(footprint);
}

/// The passes that it takes beyond the fewest that its width allows.
std::uint32_t count_bank_conflicts(const Footprint& footprint, std::uint32_t bytes);

/// False for nearly every access, and much quicker to find than the count.
inline bool may_have_bank_conflicts(const Footprint& footprint) {
  return !footprint.contiguous && footprint.highest - footprint.lowest > (kBanks - 1) * kBankBytes;
}

}  // namespace workbook::sim
