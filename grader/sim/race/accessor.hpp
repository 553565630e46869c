// Who made an access, in the few bytes that the race checker keeps for each word of memory.
#pragma once

#include <cstdint>

#include "device/geometry.hpp"
#include "sim/program/sites.hpp"

namespace workbook::sim {

/// Numbers every thread, and every copy, that a simulator ever runs, in the order of their start.
/// Each block has kMaxThreadsPerBlock serials, and 0 is nobody.
using ThreadId = std::uint64_t;

/// Counts a block's barriers, warp barriers and fences.
using Epoch = std::uint32_t;

constexpr ThreadId block_of(ThreadId thread) { return thread & -ThreadId{kMaxThreadsPerBlock}; }
constexpr ThreadId warp_of(ThreadId thread) { return thread & -ThreadId{kWarpSize}; }

// Flags that an accessor keeps above its site.
constexpr Site kBlockScoped = 1 << kSiteBits;     ///< Atomic within a block only.
constexpr Site kVolatileShared = 2 << kSiteBits;  ///< Atomic between warps, but not within one.
constexpr Site kSiteMask = kBlockScoped - 1;
constexpr std::uint32_t kFlaggedSiteBits = kSiteBits + 2;

struct Accessor {
  ThreadId thread = 0;
  Site site = 0;
  Epoch time = 0;
};

enum class AccessClass : std::uint8_t { read, write, atomic_read, atomic_write };
constexpr std::uint32_t kAccessClasses = 4;

constexpr bool writes(AccessClass type) {
  return type == AccessClass::write || type == AccessClass::atomic_write;
}
constexpr bool is_atomic(AccessClass type) { return type >= AccessClass::atomic_read; }

}  // namespace workbook::sim
