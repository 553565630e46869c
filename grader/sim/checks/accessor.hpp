// Who made an access, in the few bytes that the race checker keeps for each word of memory.
#pragma once

#include <cstdint>

#include "device/geometry.hpp"

namespace workbook::sim {

/// Numbers every thread, and every copy, that a simulator ever runs, in the order of their start.
/// Each block has kMaxThreadsPerBlock serials, and 0 is nobody.
using Serial = std::uint64_t;

/// Counts a block's barriers, warp barriers and fences.
using BlockTime = std::uint32_t;

constexpr Serial block_of(Serial thread) { return thread & -Serial{kMaxThreadsPerBlock}; }
constexpr Serial warp_of(Serial thread) { return thread & -Serial{kWarpSize}; }

/// A line of the source, in Sites, with the flags below.
using Site = std::uint32_t;
constexpr std::uint32_t kSiteBits = 22;
constexpr Site kVolatileShared = 1 << 21;  ///< Atomic between warps, but not within one.
constexpr Site kBlockScoped = 1 << 20;     ///< Atomic within a block only.
constexpr Site kSiteLineMask = kBlockScoped - 1;

struct Accessor {
  Serial thread = 0;
  Site site = 0;
  BlockTime time = 0;
};

enum class AccessClass : std::uint8_t { read, write, atomic_read, atomic_write };
constexpr std::uint32_t kAccessClasses = 4;

constexpr bool writes(AccessClass type) {
  return type == AccessClass::write || type == AccessClass::atomic_write;
}
constexpr bool is_atomic(AccessClass type) { return type >= AccessClass::atomic_read; }

}  // namespace workbook::sim
