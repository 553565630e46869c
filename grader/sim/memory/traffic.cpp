#include "sim/memory/traffic.hpp"

#include <algorithm>

namespace workbook::sim {

std::uint32_t count_sectors(const Footprint& footprint) {
  const std::uint32_t spanned =
      footprint.highest / kSectorBytes - footprint.lowest / kSectorBytes + 1;
  if (footprint.contiguous || spanned <= 2) return spanned;
  const PerLane<std::uint32_t>& offsets = footprint.offsets;
  std::uint32_t changes = 0, descents = 0;
  for (std::uint32_t lane = 1; lane < kWarpSize; ++lane) {
    changes += (offsets[lane] ^ offsets[lane - 1]) >= kSectorBytes ? 1 : 0;
    descents += offsets[lane] < offsets[lane - 1] ? 1 : 0;
  }
  if (descents == 0) return changes + 1;

  const std::uint32_t first = footprint.lowest / kSectorBytes;
  if (footprint.highest / kSectorBytes - first < 64) {
    std::uint64_t touched = 0;
    for (const std::uint32_t offset : offsets)
      touched |= std::uint64_t{1} << (offset / kSectorBytes - first);
    return std::popcount(touched);
  }
  PerLane<std::uint32_t> sectors;
  std::transform(offsets.begin(), offsets.end(), sectors.begin(),
                 [](std::uint32_t offset) { return offset / kSectorBytes; });
  auto* const end = std::unique(sectors.begin(), sectors.end());
  std::sort(sectors.begin(), end);
  return std::unique(sectors.begin(), end) - sectors.begin();
}

std::uint32_t count_bank_conflicts(const Footprint& footprint, std::uint32_t bytes) {
  // A pass serves 128 bytes, so wider accesses go by half or quarter warps, with fewer, wider
  // banks.
  const std::uint32_t width = std::max(bytes, kBankBytes), banks = kBanks * kBankBytes / width;
  const int shift = std::countr_zero(width);
  std::uint32_t conflicts = 0;
  for (std::uint32_t first = 0; first < kWarpSize; first += banks) {
    PerLane<PerLane<std::uint32_t>> words;  // By bank.
    PerLane<std::uint8_t> depth{};
    std::uint32_t passes = 1;
    for (const std::uint32_t lane :
         EachLane{footprint.lanes & static_cast<LaneMask>(low_bits(banks) << first)}) {
      const std::uint32_t word = footprint.offsets[lane] >> shift, bank = word & (banks - 1);
      auto* const end = words[bank].begin() + depth[bank];
      if (depth[bank] != 0 && std::find(words[bank].begin(), end, word) != end) continue;
      *end = word;
      passes = std::max<std::uint32_t>(passes, ++depth[bank]);
    }
    conflicts += passes - 1;
  }
  return conflicts;
}

}  // namespace workbook::sim
