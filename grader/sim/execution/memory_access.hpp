// Turns the addresses of one access into footprints, for whoever issues it.
#pragma once

#include <cstdint>
#include <vector>

#include "sim/checks/checks.hpp"
#include "sim/machine/events.hpp"
#include "sim/memory/gather.hpp"

namespace workbook::sim {

/// One for each lane, such as a register's row.
struct Addresses {
  const void* lanes;
  bool wide;
  std::uint64_t offset = 0;  ///< Is added to each.

  std::uint64_t of(std::uint32_t lane, const MemoryForm& form) const {
    const std::uint64_t address = offset + (wide ? static_cast<const DoubleWord*>(lanes)[lane]
                                                 : static_cast<const Word*>(lanes)[lane]);
    return form.space == AddressSpace::shared ? static_cast<std::uint32_t>(address) : address;
  }

  bool have(const AccessShape& shape, LaneMask active) const {
    const auto agree = [&]<typename T>(T /*word*/) {
      const T first = read_element<T>(lanes, first_lane(active) * sizeof(T));
      const auto stray = [&](std::size_t lane) {
        return read_element<T>(lanes, lane * sizeof(T)) ^
               (first + static_cast<T>(shape.steps[lane]));
      };
      T strays = 0;
      if (active == kAllLanes) {
        for (std::size_t lane = 0; lane < kWarpSize; ++lane) strays |= stray(lane);
      } else {
        for (std::size_t lane = 0; lane < kWarpSize; ++lane)
          strays |= stray(lane) & -(T{active} >> lane & 1);
      }
      return strays == 0;
    };
    return wide ? agree(std::uint64_t{}) : agree(std::uint32_t{});
  }
};

/// The array that an address is in or near, and the address of its start in the same space.
struct Pointee {
  Region* region = nullptr;
  std::uint64_t start = 0;
};

/// For a shared address that is in none of the block's own arrays.
[[gnu::noinline]] Pointee remote_pointee_of(const BlockState& block, std::uint64_t address);

inline Pointee pointee_of(BlockState& block, const Frame* frame, AddressSpace space,
                          std::uint64_t address) {
  std::uint64_t window = 0;
  if (space == AddressSpace::generic && address >= kSharedWindow && address < kAddressEnd) {
    window = address & -kWindowBytes;
    space = window == kSharedWindow ? AddressSpace::shared : AddressSpace::local;
  } else if (space == AddressSpace::parameter && address < kWindowBytes) {
    space = AddressSpace::local;
  }
  Region* region = nullptr;
  if (space == AddressSpace::shared) {
    const std::uint64_t slot = slot_of(static_cast<std::uint32_t>(address));
    if (slot >= block.shared.size()) [[unlikely]]
      return remote_pointee_of(block, window + static_cast<std::uint32_t>(address));
    region = &block.shared[slot];
  } else if (space != AddressSpace::local) {
    region = block.launch.find_region(address);
  } else if (frame != nullptr) {
    region = frame->local_at(address - window);
  }
  return {region, region != nullptr ? window + region->array.address : 0};
}

/// The usual case, in vector code: true if all of `footprint.lanes` make a sound access to one
/// array. `Space` is that of `form`, or generic.
template <AddressSpace Space>
bool find_whole_footprint(const Issuer& by, const MemoryForm& form, Addresses addresses,
                          Footprint& footprint) {
  const LaneMask active = footprint.lanes;
  const AddressSpace space = Space == AddressSpace::generic ? form.space : Space;
  const std::uint64_t address = addresses.of(first_lane(active), form);
  const Pointee pointee = pointee_of(by.block, by.frame, space, address);
  if (pointee.region == nullptr || pointee.region->freed) return false;
  const Array& array = pointee.region->array;
  const std::uint32_t bytes = form.bytes();
  footprint.region = pointee.region;
  if (Space != AddressSpace::shared && array.space == MemorySpace::constant &&
      form.type != AccessType::load) {
    return false;
  }
  if (!addresses.wide && space != AddressSpace::shared) return false;
  const bool is_local = Space != AddressSpace::shared && array.space == MemorySpace::local;
  RecentShapes& shapes = by.block.launch.recent_shapes;
  AccessShape& last = shapes.of(by.instruction.site, active);
  if (const std::uint64_t first = address - pointee.start;
      last.lanes == active && last.bytes == bytes && !is_local && first < array.bytes &&
      first >= last.below && first + last.above + bytes <= array.bytes &&
      ((first | array.address) & (bytes - 1)) == 0 && addresses.have(last, active)) [[likely]] {
    footprint.take_shape(last, first);
    return true;
  }

  const std::uint64_t shift = addresses.offset - pointee.start;
  const bool few = addresses.wide && are_few(footprint.lanes);
  std::uint32_t bits = 0;
  if (few) {
    const auto* lanes = static_cast<const DoubleWord*>(addresses.lanes);
    bits = footprint.measure_few([=](std::uint32_t lane) { return lanes[lane] + shift; });
  } else if (addresses.wide) {
    const auto* lanes = static_cast<const DoubleWord*>(addresses.lanes);
    write_lanes<std::uint32_t>(&footprint.offsets, kAllLanes, [=](std::uint32_t lane) {
      const std::uint64_t offset = lanes[lane] + shift;
      const auto high = static_cast<std::uint32_t>(offset >> 32);
      return static_cast<std::uint32_t>(offset) | (high == 0 ? 0 : UINT32_MAX);
    });
  } else {
    const auto* lanes = static_cast<const Word*>(addresses.lanes);
    write_lanes<std::uint32_t>(&footprint.offsets, kAllLanes, [=](std::uint32_t lane) {
      return lanes[lane] + static_cast<std::uint32_t>(shift);
    });
  }
  if (!few) bits = footprint.measure();
  if (((bits | array.address) & (bytes - 1)) != 0 ||
      std::uint64_t{footprint.highest} + bytes > array.bytes) {
    return false;
  }
  if (is_local) {
    footprint.spread_over_lanes();
    return true;
  }
  footprint.find_run(bytes);
  if (!few) footprint.remember_shape(shapes, by.instruction.site, bytes);
  return true;
}

/// Any case, lane by lane. Lanes whose access is bad are announced and left out.
[[gnu::noinline]] std::vector<Footprint> find_footprints(Checks& checks, const Issuer& by,
                                                         const MemoryForm& form,
                                                         Addresses addresses, LaneMask lanes);

/// Comes before each write to global memory.
inline void prepare_write(const LaunchState& launch, const Footprint& footprint,
                          std::uint32_t bytes) {
  launch.speculation != nullptr ? launch.speculation->undo.prepare(footprint, bytes)
                                : footprint.touch();
}

template <AddressSpace Space, typename Serve>
void serve_and_announce(Checks& checks, const Issuer& by, const MemoryForm& form,
                        const Footprint& footprint, bool first, const Serve& serve) {
  const MemorySpace space =
      Space == AddressSpace::shared ? MemorySpace::shared : footprint.region->array.space;
  // An atomic update sees to its own turn, since most can be deferred.
  if (form.strong && form.type != AccessType::atomic && space == MemorySpace::global &&
      by.block.launch.speculation != nullptr) {
    by.block.launch.speculation->await_turn();
  }
  const LaneMask unchanged = serve(footprint);
  checks.announce(event::MemoryAccessed{by, form, footprint, space, first, unchanged});
}

template <typename Serve>
[[gnu::noinline]] LaneMask access_memory_by_lane(Checks& checks, const Issuer& by,
                                                 const MemoryForm& form, Addresses addresses,
                                                 LaneMask lanes, const Serve& serve) {
  const std::vector<Footprint> footprints = find_footprints(checks, by, form, addresses, lanes);
  for (const Footprint& footprint : footprints) {
    serve_and_announce<AddressSpace::generic>(checks, by, form, footprint,
                                              &footprint == footprints.data(), serve);
    lanes &= ~footprint.lanes;
  }
  return lanes;
}

/// Makes one access. `serve(footprint)` moves the bytes of each array, and returns the lanes that
/// stored the value that was there. Returns the lanes whose access was bad, and so not made.
template <AddressSpace Space = AddressSpace::generic, typename Serve>
LaneMask access_memory(Checks& checks, const Issuer& by, const MemoryForm& form,
                       Addresses addresses, LaneMask lanes, const Serve& serve) {
  Footprint whole;
  whole.lanes = lanes;
  if (by.block.launch.device.fast_paths == FastPaths::off ||
      !find_whole_footprint<Space>(by, form, addresses, whole)) [[unlikely]] {
    return access_memory_by_lane(checks, by, form, addresses, lanes, serve);
  }
  if (Space != AddressSpace::shared && whole.region->array.bytes >= Prefetcher::kLeastBytes) {
    by.block.launch.prefetcher.follow(by.first_thread / kWarpSize, by.instruction.site, whole);
  }
  serve_and_announce<Space>(checks, by, form, whole, true, serve);
  return 0;
}

inline Addresses addresses_of(const WarpState& warp, Operand address, const MemoryForm& form) {
  return {warp.registers.words(address), address.wide, form.offset};
}

}  // namespace workbook::sim
