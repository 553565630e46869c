// Where the lanes of an access lie, from its first lane. An instruction mostly has the same shape
// each time, and one comparison then stands for all that measuring it would find.
#pragma once

#include <array>
#include <cstdint>

#include "sim/base/lanes.hpp"

namespace workbook::sim {

struct AccessShape {
  static constexpr std::uint32_t kGroupLanes = 8;
  /// How a group of lanes lies, if its elements are words.
  enum class Group : std::uint8_t { scattered, together, adjacent };

  /// A count that holds wherever the access starts at the same place in a sector or a bank.
  struct Cost {
    std::uint32_t start = UINT32_MAX, count = 0;
  };

  alignas(64) PerLane<std::int32_t> steps;  ///< 0 for an idle lane.
  /// No other shape that this thread has met has the same, and none has 0.
  std::uint64_t serial = 0;
  LaneMask lanes = 0;
  std::uint32_t bytes = 0;
  std::uint32_t below = 0, above = 0;  ///< To the lowest lane, and to the highest.
  bool contiguous = false;
  std::array<Group, kWarpSize / kGroupLanes> groups{};
  Cost sectors, bank_conflicts;
};

/// The shapes that a launch has met lately, and which of them each instruction had last, with
/// each set of active lanes.
struct RecentShapes {
  static constexpr int kShapeBits = 7, kUseBits = 11;

  std::array<AccessShape, 1 << kShapeBits> shapes;
  std::array<std::uint8_t, 1 << kUseBits> by_use{};

  std::uint8_t& index_for(std::uint32_t site, LaneMask lanes) {
    return by_use[(site + (lanes * 0x9e37'79b9U >> (32 - kUseBits))) % by_use.size()];
  }
  AccessShape& of(std::uint32_t site, LaneMask lanes) { return shapes[index_for(site, lanes)]; }
};

}  // namespace workbook::sim
