// Small operations on the lanes of a warp.
#pragma once

#include <array>
#include <bit>
#include <cstdint>

#include "sim/base/registers.hpp"

namespace workbook::sim {

template <typename T>
using PerLane = std::array<T, kWarpSize>;

template <typename T>
using PerWarp = std::array<T, kMaxThreadsPerBlock / kWarpSize>;

constexpr std::uint64_t low_bits(std::uint32_t count) { return UINT64_MAX >> (64 - count); }
constexpr LaneMask lane_bit(std::uint32_t lane) { return LaneMask{1} << lane; }
constexpr bool has_lane(LaneMask lanes, std::uint32_t lane) { return (lanes >> lane & 1) != 0; }
constexpr std::uint32_t first_lane(LaneMask lanes) { return std::countr_zero(lanes); }
constexpr std::uint32_t lane_count(LaneMask lanes) { return std::popcount(lanes); }

/// Whether a loop over these is quicker than vector code for the whole warp.
constexpr bool are_few(LaneMask lanes) {
  for (int lane = 0; lane < 4; ++lane) lanes &= lanes - 1;
  return lanes == 0;
}

/// `for (const std::uint32_t lane : EachLane{lanes})`, lowest first.
struct EachLane {
  LaneMask lanes;

  EachLane begin() const { return *this; }
  static EachLane end() { return {0}; }
  std::uint32_t operator*() const { return first_lane(lanes); }
  void operator++() { lanes &= lanes - 1; }
  bool operator==(const EachLane&) const = default;
};

/// Calls `visit(lane)` for each of `lanes`, in the order of `lane ^ order`.
template <typename Visit>
void for_each_lane_in_order(LaneMask lanes, std::uint32_t order, const Visit& visit) {
  if (order == 0 || std::has_single_bit(lanes)) {
    for (const std::uint32_t lane : EachLane{lanes}) visit(lane);
    return;
  }
  for (std::uint32_t step = 0; step < kWarpSize; ++step) {
    if (has_lane(lanes, step ^ order)) visit(step ^ order);
  }
}

/// Those of `lanes` that have the same `value(lane)` as the first.
template <typename Value>
LaneMask lanes_matching(LaneMask lanes, const Value& value) {
  const auto first = value(first_lane(lanes));
  LaneMask same = 0;
  for (const std::uint32_t lane : EachLane{lanes})
    same |= value(lane) == first ? lane_bit(lane) : 0;
  return same;
}

/// For vector loops, where a table is quicker than a shift by the lane.
inline constexpr PerLane<LaneMask> kLaneBits = [] {
  PerLane<LaneMask> bits{};
  for (std::uint32_t lane = 0; lane < kWarpSize; ++lane) bits[lane] = lane_bit(lane);
  return bits;
}();

inline std::uint64_t lane_value(const Registers& registers, Operand operand, std::uint32_t lane) {
  return operand.wide ? registers.double_words(operand)[lane] : registers.words(operand)[lane];
}

inline void set_lane_value(const Registers& registers, Operand operand, std::uint32_t lane,
                           std::uint64_t value) {
  if (operand.wide) {
    registers.double_words(operand)[lane] = value;
  } else {
    registers.words(operand)[lane] = static_cast<std::uint32_t>(value);
  }
}

/// Sets `to[lane] = value(lane)` in `lanes`. `value` may be asked for every lane, as vector code
/// does, and must not read `to`.
template <typename T, typename Value>
void write_lanes(void* __restrict to, LaneMask lanes, const Value& value) {
  using Aliased [[gnu::may_alias]] = T;
  auto* const row = static_cast<Aliased*>(to);
  if (lanes == kAllLanes) {
    for (std::uint32_t lane = 0; lane < kWarpSize; ++lane) row[lane] = static_cast<T>(value(lane));
    return;
  }
  if (are_few(lanes)) {
    for (const std::uint32_t lane : EachLane{lanes}) row[lane] = static_cast<T>(value(lane));
    return;
  }
  for (std::uint32_t lane = 0; lane < kWarpSize; ++lane) {
    const T keep = (lanes & kLaneBits[lane]) != 0 ? 0 : ~T{0};
    row[lane] = (row[lane] & keep) | (static_cast<T>(value(lane)) & ~keep);
  }
}

/// write_lanes, to a register of either width.
template <typename Value>
void write_register(const Registers& registers, Operand to, LaneMask lanes, const Value& value) {
  if (to.wide) {
    write_lanes<std::uint64_t>(registers.words(to), lanes, value);
  } else {
    write_lanes<std::uint32_t>(registers.words(to), lanes, value);
  }
}

}  // namespace workbook::sim
