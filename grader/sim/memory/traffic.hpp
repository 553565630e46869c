// What a warp's access would cost on a GPU: sectors of global memory, and conflicts of banks.
#pragma once

#include <cstdint>

#include "sim/memory/footprint.hpp"

namespace workbook::sim {

std::uint32_t count_scattered_sectors(const Footprint& footprint);
std::uint32_t count_conflicting_passes(const Footprint& footprint, std::uint32_t bytes);

/// `count()` is asked again only when the shape starts elsewhere within `period` bytes.
template <typename Count>
std::uint32_t cost_by_shape(const Footprint& footprint, AccessShape::Cost AccessShape::*which,
                            std::uint32_t period, const Count& count) {
  if (footprint.shape == nullptr) return count();
  AccessShape::Cost& cost = footprint.shape->*which;
  if (cost.start != footprint.lowest % period) cost = {footprint.lowest % period, count()};
  return cost.count;
}

inline std::uint32_t count_sectors(const Footprint& footprint) {
  const std::uint32_t spanned =
      footprint.highest / kSectorBytes - footprint.lowest / kSectorBytes + 1;
  if (footprint.contiguous || spanned <= 2) return spanned;
  return cost_by_shape(footprint, &AccessShape::sectors, kSectorBytes,
                       [&] { return count_scattered_sectors(footprint); });
}

/// The passes that it takes beyond the fewest that its width allows.
inline std::uint32_t count_bank_conflicts(const Footprint& footprint, std::uint32_t bytes) {
  return cost_by_shape(footprint, &AccessShape::bank_conflicts, kBankBytes,
                       [&] { return count_conflicting_passes(footprint, bytes); });
}

/// False for nearly every access, and much quicker to find than the count.
inline bool may_have_bank_conflicts(const Footprint& footprint) {
  return !footprint.contiguous && footprint.highest - footprint.lowest > (kBanks - 1) * kBankBytes;
}

}  // namespace workbook::sim
