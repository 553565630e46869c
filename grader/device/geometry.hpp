// The shapes of grids and blocks, and the limits that a launch must keep.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

namespace workbook {

constexpr std::uint32_t kWarpSize = 32;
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
};

/// "3" in a one-dimensional `shape`, else "(3, 1)" or "(3, 1, 0)".
std::string format_position(Dim3 position, Dim3 shape);

// The limits of compute capability 7.5, which marks are judged by.
constexpr std::uint32_t kMaxThreadsPerBlock = 1024;
constexpr Dim3 kMaxBlock{1024, 1024, 64};
constexpr Dim3 kMaxGrid{2147483647, 65535, 65535};
constexpr std::uint32_t kDefaultSharedBytes = 48 * 1024;
constexpr std::uint32_t kOptInSharedBytes = 64 * 1024;

/// The limit that this shape breaks, in words; nothing if it is legal.
std::optional<std::string> broken_launch_limit(Dim3 grid, Dim3 block);

}  // namespace workbook
