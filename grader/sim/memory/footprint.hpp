// Finds the arrays that the lanes of a memory instruction touch.
#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

#include "sim/execution/launch_run.hpp"

namespace workbook::sim {

/// Lanes whose accesses lie inside one array.
struct Footprint {
  Region* region = nullptr;
  LaneMask lanes = 0;
  std::uint32_t lowest = 0, highest = 0;
  bool contiguous = false;  ///< All 32 lanes, each just after the one before.
  /// In the region's storage. Every other lane repeats one of these, so all 32 are safe to read.
  alignas(64) PerLane<std::uint32_t> offsets;
};

/// The array that an address is in or near, and the address of its start in the same space.
struct Target {
  Region* region = nullptr;
  std::uint64_t start = 0;
};

inline Target target_of(Warp& warp, AddressSpace space, std::uint64_t address) {
  std::uint64_t window = 0;
  if (space == AddressSpace::generic && address >= kSharedWindow && address < kAddressEnd) {
    window = address & -kWindowBytes;
    space = window == kSharedWindow ? AddressSpace::shared : AddressSpace::local;
  } else if (space == AddressSpace::parameter && address < kWindowBytes) {
    space = AddressSpace::local;
  }
  Region* region = space == AddressSpace::shared  ? warp.block.shared_at(address)
                   : space == AddressSpace::local ? warp.frame().local_at(address - window)
                                                  : warp.run.machine.memory.find(address);
  return {region, region != nullptr ? window + region->array.address : 0};
}

inline std::uint64_t address_of_lane(const Warp& warp, const MemoryForm& form, std::uint32_t lane) {
  const std::uint64_t address = lane_value(warp.registers, form.address, lane) + form.offset;
  return form.space == AddressSpace::shared ? static_cast<std::uint32_t>(address) : address;
}

/// Fills in the rest, once `region`, `lanes` and their `offsets` are set. Returns all offsets
/// or-ed.
inline std::uint32_t measure(Footprint& footprint) {
  PerLane<std::uint32_t>& offsets = footprint.offsets;
  if (const LaneMask lanes = footprint.lanes; lanes != kAllLanes) {
    const std::uint32_t repeated = offsets[first_lane(lanes)];
    for (std::uint32_t lane = 0; lane < kWarpSize; ++lane) {
      offsets[lane] = (lanes & kLaneBits[lane]) != 0 ? offsets[lane] : repeated;
    }
  }
  std::uint32_t lowest = UINT32_MAX, highest = 0, bits = 0;
  for (const std::uint32_t offset : offsets) {
    lowest = std::min(lowest, offset);
    highest = std::max(highest, offset);
    bits |= offset;
  }
  footprint.lowest = lowest;
  footprint.highest = highest;
  return bits;
}

/// Moves each lane's offset into its own copy of a local array.
void spread_over_lanes(Footprint& footprint);

/// The usual case, in vector code: true if all lanes make a sound access to one array.
inline bool find_whole_footprint(Warp& warp, const MemoryForm& form, LaneMask lanes,
                                 Footprint& footprint) {
  const Target target = target_of(warp, form.space, address_of_lane(warp, form, first_lane(lanes)));
  if (target.region == nullptr || target.region->freed) return false;
  const Array& array = target.region->array;
  const std::uint64_t shift = form.offset - target.start;
  if (form.address.wide) {
    const DoubleWord* addresses = warp.registers.double_words(form.address);
    write_lanes<std::uint32_t>(&footprint.offsets, kAllLanes, [=](std::uint32_t lane) {
      const std::uint64_t offset = addresses[lane] + shift;
      const auto high = static_cast<std::uint32_t>(offset >> 32);
      return static_cast<std::uint32_t>(offset) | (high == 0 ? 0 : UINT32_MAX);
    });
  } else {
    if (form.space != AddressSpace::shared) return false;
    const Word* addresses = warp.registers.words(form.address);
    write_lanes<std::uint32_t>(&footprint.offsets, kAllLanes, [=](std::uint32_t lane) {
      return addresses[lane] + static_cast<std::uint32_t>(shift);
    });
  }
  footprint.region = target.region;
  footprint.lanes = lanes;
  const std::uint32_t bytes = form.bytes();
  if (((measure(footprint) | array.address) & (bytes - 1)) != 0 ||
      std::uint64_t{footprint.highest} + bytes > array.bytes ||
      (array.space == MemorySpace::constant && form.type != AccessType::load)) {
    return false;
  }
  if (array.space == MemorySpace::local) {
    spread_over_lanes(footprint);
  } else if (footprint.highest - footprint.lowest == (kWarpSize - 1) * bytes &&
             lanes == kAllLanes) {
    std::uint32_t strays = 0, expected = footprint.lowest;
    for (const std::uint32_t offset : footprint.offsets) {
      strays |= offset ^ expected;
      expected += bytes;
    }
    footprint.contiguous = strays == 0;
  }
  return true;
}

/// Any case, lane by lane. Lanes whose access is bad are reported and left out.
[[gnu::noinline]] std::vector<Footprint> find_footprints(Warp& warp, const Instruction& instruction,
                                                         LaneMask lanes);

/// Tells the launch's observer of accesses at these offsets from the start of `array`.
void show_observer(Warp& warp, const Instruction& instruction, const Array& array, LaneMask lanes,
                   const PerLane<std::int64_t>& offsets);

}  // namespace workbook::sim
