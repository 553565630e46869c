// A hash of one number, for digests.
#pragma once

#include <cstdint>

namespace workbook::sim {

constexpr std::uint64_t mixed(std::uint64_t value) {
  constexpr std::uint64_t kGoldenRatio = 0x9e3779b97f4a7c15;
  value = (value + 1) * kGoldenRatio;
  value = (value ^ value >> 32) * kGoldenRatio;
  return value ^ value >> 32;
}

}  // namespace workbook::sim
