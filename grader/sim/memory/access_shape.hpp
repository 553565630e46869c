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
  LaneMask lanes = 0;
  std::uint32_t bytes = 0;
  std::uint32_t below = 0, above = 0;  ///< To the lowest lane, and to the highest.
  bool contiguous = false;
  std::array<Group, kWarpSize / kGroupLanes> groups{};
  Cost sectors, bank_conflicts;
};

/// The shapes that a launch has met lately, and which of them each instruction had last.
struct RecentShapes {
  std::array<AccessShape, 64> shapes;
  std::array<std::uint8_t, 2048> by_site{};

  AccessShape& of(std::uint32_t site) { return shapes[by_site[site % by_site.size()]]; }
};

}  // namespace workbook::sim
