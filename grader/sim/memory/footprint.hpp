// The bytes of one array that the lanes of a warp touch in one access.
#pragma once

#include <algorithm>
#include <cstdint>

#include "sim/base/lanes.hpp"
#include "sim/memory/access_shape.hpp"
#include "sim/memory/region.hpp"

namespace workbook::sim {

struct Footprint {
  Region* region = nullptr;
  LaneMask lanes = 0;
  std::uint32_t lowest = 0, highest = 0;
  bool contiguous = false;       ///< All 32 lanes, each just after the one before.
  AccessShape* shape = nullptr;  ///< If it is known, and until the next access.
  /// In the region's storage. An idle lane repeats an active one's, so all 32 are safe to read.
  alignas(64) PerLane<std::uint32_t> offsets;

  /// Fills in the idle lanes, `lowest` and `highest`. Returns all offsets or-ed, for alignment.
  std::uint32_t measure() {
    if (lanes != kAllLanes) {
      const std::uint32_t repeated = offsets[first_lane(lanes)];
      for (std::uint32_t lane = 0; lane < kWarpSize; ++lane) {
        offsets[lane] = (lanes & kLaneBits[lane]) != 0 ? offsets[lane] : repeated;
      }
    }
    std::uint32_t least = UINT32_MAX, most = 0, bits = 0;
    for (const std::uint32_t offset : offsets) {
      least = std::min(least, offset);
      most = std::max(most, offset);
      bits |= offset;
    }
    lowest = least;
    highest = most;
    return bits;
  }

  /// Sets the offsets and measures them, for a few lanes. `offset_of(lane)` has 64 bits.
  template <typename OffsetOf>
  std::uint32_t measure_few(const OffsetOf& offset_of) {
    const auto narrowed = [&](std::uint32_t lane) {
      return static_cast<std::uint32_t>(std::min<std::uint64_t>(offset_of(lane), UINT32_MAX));
    };
    std::uint32_t bits = lowest = highest = narrowed(first_lane(lanes));
    offsets.fill(bits);
    for (const std::uint32_t lane : EachLane{lanes & (lanes - 1)}) {
      const std::uint32_t offset = offsets[lane] = narrowed(lane);
      lowest = std::min(lowest, offset);
      highest = std::max(highest, offset);
      bits |= offset;
    }
    return bits;
  }

  /// Sets `contiguous`, for accesses of `bytes` each.
  void find_run(std::uint32_t bytes) {
    if (highest - lowest != (kWarpSize - 1) * bytes || lanes != kAllLanes) return;
    std::uint32_t strays = 0, expected = lowest;
    for (const std::uint32_t offset : offsets) {
      strays |= offset ^ expected;
      expected += bytes;
    }
    contiguous = strays == 0;
  }

  /// Measures it by a shape that it has, with its first lane at `first`.
  void take_shape(AccessShape& known, std::uint32_t first) {
    shape = &known;
    lowest = first - known.below;
    highest = first + known.above;
    contiguous = known.contiguous;
    write_lanes<std::uint32_t>(&offsets, kAllLanes,
                               [&](std::uint32_t lane) { return first + known.steps[lane]; });
  }

  /// Once it is measured, and is known to be sound.
  void remember_shape(RecentShapes& recent, std::uint32_t site, std::uint32_t bytes) {
    const std::uint32_t first = offsets[first_lane(lanes)];
    const std::uint32_t hash = (lanes + bytes + 3 * (highest - lowest) + 5 * (offsets[1] - first) +
                                7 * (offsets[kWarpSize / 2 + 1] - first)) *
                               0x9e37'79b9U;
    recent.index_for(site, lanes) = hash >> (32 - RecentShapes::kShapeBits);
    AccessShape& known = *(shape = &recent.of(site, lanes));
    std::uint32_t strays = (known.lanes ^ lanes) | (known.bytes ^ bytes);
    for (std::uint32_t lane = 0; lane < kWarpSize; ++lane)
      strays |= (offsets[lane] - first) ^ known.steps[lane];
    if (strays == 0) return;
    write_lanes<std::int32_t>(&known.steps, kAllLanes,
                              [&](std::uint32_t lane) { return offsets[lane] - first; });
    static thread_local std::uint64_t serials = 0;
    known.serial = ++serials;
    known.lanes = lanes;
    known.bytes = bytes;
    known.below = first - lowest;
    known.above = highest - first;
    known.contiguous = contiguous;
    known.sectors = known.bank_conflicts = {};
    using Group = AccessShape::Group;
    for (std::uint32_t group = 0; group < known.groups.size(); ++group) {
      const std::uint32_t* const own = &offsets[group * AccessShape::kGroupLanes];
      const auto steps_by = [own](std::uint32_t step) {
        for (std::uint32_t lane = 1; lane < AccessShape::kGroupLanes; ++lane) {
          if (own[lane] != own[0] + lane * step) return false;
        }
        return true;
      };
      known.groups[group] = steps_by(0)              ? Group::together
                            : steps_by(sizeof(Word)) ? Group::adjacent
                                                     : Group::scattered;
    }
  }

  /// Whether its shape is known to be the one with this number.
  bool has_shape(std::uint64_t serial) const { return shape != nullptr && shape->serial == serial; }
  std::uint64_t shape_serial() const { return shape != nullptr ? shape->serial : 0; }

  /// Enough lanes to meet every page that the access does.
  LaneMask bounding_lanes() const {
    return contiguous ? lane_bit(0) | lane_bit(kWarpSize - 1) : lanes;
  }

  /// Before a store. An access is aligned, so it lies in one page.
  void touch() const {
    if (region->touched.are_all()) [[likely]]
      return;
    for (const std::uint32_t lane : EachLane{bounding_lanes()}) {
      if (!region->touched.has(offsets[lane])) region->touch(offsets[lane], 1);
    }
  }

  /// Moves each lane's offset into its own copy of a local array.
  void spread_over_lanes() {
    const auto stride = static_cast<std::uint32_t>(region->array.bytes);
    for (std::uint32_t lane = 0; lane < kWarpSize; ++lane) offsets[lane] += lane * stride;
    highest += (kWarpSize - 1) * stride;
  }
};

}  // namespace workbook::sim
