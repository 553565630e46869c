#include "sim/memory/traffic.hpp"

#include <algorithm>
#include <utility>

#include "sim/base/vectorised.hpp"

namespace workbook::sim {
namespace {

/// One of `lanes` for each value that they have. Each lane signs its value's slot, and the last to
/// sign stands for the others. The few that met another value there go round again.
LaneMask one_of_each_value(const PerLane<std::uint32_t>& values, LaneMask lanes) {
  constexpr int kSlotBits = 12;
  std::array<std::uint8_t, 1 << kSlotBits> signers;
  PerLane<std::uint32_t> slots;
  for (std::uint32_t lane = 0; lane < kWarpSize; ++lane) {
    slots[lane] = values[lane] * 0x9e37'79b9U >> (32 - kSlotBits);
  }
  LaneMask chosen = 0;
  while (lanes != 0) {
    for (const std::uint32_t lane : EachLane{lanes}) signers[slots[lane]] = lane;
    LaneMask left = 0;
    for (const std::uint32_t lane : EachLane{lanes}) {
      const std::uint32_t signer = signers[slots[lane]];
      chosen |= lane_bit(signer);
      left |= LaneMask{values[signer] != values[lane]} << lane;
    }
    lanes = left;
  }
  return chosen;
}

std::uint32_t sectors_of(const Footprint& footprint) {
  const PerLane<std::uint32_t>& offsets = footprint.offsets;
  const auto step_to = [&](std::uint32_t lane) {
    return std::pair{(offsets[lane] ^ offsets[lane - 1]) >= kSectorBytes ? 1U : 0U,
                     offsets[lane] < offsets[lane - 1] ? 1U : 0U};
  };
  std::uint32_t changes = 0, descents = 0;
  // Two whole vectors, which share the middle step.
  for (std::uint32_t lane = 1; lane <= kWarpSize / 2; ++lane) {
    const auto [low_change, low_descent] = step_to(lane);
    const auto [high_change, high_descent] = step_to(lane + kWarpSize / 2 - 1);
    changes += low_change + high_change;
    descents += low_descent + high_descent;
  }
  if (descents == 0) return changes - step_to(kWarpSize / 2).first + 1;
  PerLane<std::uint32_t> own;
  for (std::uint32_t lane = 0; lane < kWarpSize; ++lane) own[lane] = offsets[lane] / kSectorBytes;
  return lane_count(one_of_each_value(own, footprint.lanes));
}

std::uint32_t bank_conflicts_of(const Footprint& footprint, std::uint32_t bytes) {
  // A pass serves 128 bytes, so wider accesses go by half or quarter warps, with fewer, wider
  // banks.
  const std::uint32_t width = std::max(bytes, kBankBytes), banks = kBanks * kBankBytes / width;
  const int shift = std::countr_zero(width);
  PerLane<std::uint32_t> words;
  std::uint32_t used = 0;
  for (std::uint32_t lane = 0; lane < kWarpSize; ++lane) {
    words[lane] = footprint.offsets[lane] >> shift;
    used |= 1U << (words[lane] % kBanks);
  }
  if (banks == kBanks && lane_count(used) == lane_count(footprint.lanes)) return 0;
  std::uint32_t conflicts = 0;
  for (std::uint32_t first = 0; first < kWarpSize; first += banks) {
    const LaneMask lanes = footprint.lanes & static_cast<LaneMask>(low_bits(banks) << first);
    PerLane<std::uint8_t> depth{};
    std::uint8_t passes = 1;
    for (const std::uint32_t lane : EachLane{one_of_each_value(words, lanes)}) {
      passes = std::max(passes, ++depth[words[lane] & (banks - 1)]);
    }
    conflicts += passes - 1;
  }
  return conflicts;
}

}  // namespace

std::uint32_t count_scattered_sectors(const Footprint& footprint) {
  static const auto count = vectorised<sectors_of>(FastPaths::on);
  return count(footprint);
}

std::uint32_t count_conflicting_passes(const Footprint& footprint, std::uint32_t bytes) {
  static const auto count = vectorised<bank_conflicts_of>(FastPaths::on);
  return count(footprint, bytes);
}

}  // namespace workbook::sim
