// The shapes of grids and blocks.
#pragma once

#include <cstdint>
#include <string>

namespace workbook {

// The same on every target.
constexpr std::uint32_t kWarpSize = 32, kMaxThreadsPerBlock = 1024;
constexpr std::uint32_t kSectorBytes = 32, kBanks = 32, kBankBytes = 4;
using LaneMask = std::uint32_t;

struct Dim3 {
  std::uint32_t x = 1, y = 1, z = 1;

  std::uint64_t count() const { return std::uint64_t{x} * y * z; }
  /// The position of the `flat`th member of this shape; x runs fastest.
  Dim3 position(std::uint64_t flat) const {
    return {static_cast<std::uint32_t>(flat % x), static_cast<std::uint32_t>(flat / x % y),
            static_cast<std::uint32_t>(flat / x / y)};
  }
  std::uint64_t flat(Dim3 position) const {
    return (std::uint64_t{position.z} * y + position.y) * x + position.x;
  }
  bool operator==(const Dim3&) const = default;
};

struct ThreadPosition {
  Dim3 block, thread;

  bool operator==(const ThreadPosition&) const = default;
};

/// "3" in a one-dimensional `shape`, else "(3, 1)" or "(3, 1, 0)".
std::string format_position(Dim3 position, Dim3 shape);

}  // namespace workbook
