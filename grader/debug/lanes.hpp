// Threads as the lanes of warps.
#pragma once

#include <bit>
#include <cstdint>

#include "device/probe.hpp"

namespace workbook::debug {

template <class Visit>
void for_each_lane(LaneMask lanes, const Visit& visit) {
  for (; lanes != 0; lanes &= lanes - 1) visit(static_cast<std::uint32_t>(std::countr_zero(lanes)));
}

/// A thread of a launch, by its flat indices.
struct FlatThread {
  std::uint64_t block = 0;
  std::uint32_t thread = 0;

  FlatThread(const ThreadPosition& position, Dim3 grid, Dim3 threads)
      : block(grid.flat(position.block)),
        thread(static_cast<std::uint32_t>(threads.flat(position.thread))) {}

  std::uint32_t lane() const { return thread % kWarpSize; }
  std::uint32_t first_of_warp() const { return thread - lane(); }
  bool is_among(const WarpLanes& lanes) const {
    return lanes.block == block && lanes.first_thread == first_of_warp() &&
           (lanes.lanes >> lane() & 1) != 0;
  }
};

inline bool lies_in(Dim3 position, Dim3 shape) {
  return position.x < shape.x && position.y < shape.y && position.z < shape.z;
}

}  // namespace workbook::debug
