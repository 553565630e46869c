// Who made an access, and which kinds of access conflict.
#pragma once

#include <cstdint>

#include "device/geometry.hpp"
#include "sim/program/sites.hpp"

namespace workbook::sim {

/// Numbers every thread, and every copy, that a simulator ever runs. Each block has
/// kMaxThreadsPerBlock ids, later tasks have higher ones, and 0 is nobody.
using ThreadId = std::uint64_t;

constexpr ThreadId block_of(ThreadId thread) { return thread & -ThreadId{kMaxThreadsPerBlock}; }
constexpr ThreadId warp_of(ThreadId thread) { return thread & -ThreadId{kWarpSize}; }
constexpr std::uint32_t warp_in_block(ThreadId thread) {
  return thread % kMaxThreadsPerBlock / kWarpSize;
}

/// A block's own time, which moves on at each of its barriers and fences.
using Epoch = std::uint32_t;

struct Accessor {
  ThreadId thread = 0;
  Site site = 0;
  Epoch epoch = 0;
};

/// Those that write come first, since a race with a write is the one to report.
enum class AccessKind : std::uint8_t {
  write,
  volatile_write,
  atomic_write,
  block_atomic_write,  ///< Atomic within its block only.
  read,
  read_only,      ///< __ldg, whose cache does not see the launch's own writes.
  texture_read,   ///< The same, but a write may follow it.
  volatile_read,  ///< Its value is only data.
  volatile_test,  ///< Its value is data, and decides a branch too.
  atomic_read,    ///< Also a volatile read that polls, or only tests a flag.
  block_atomic_read,
};
constexpr std::uint32_t kAccessKinds = 11;

constexpr bool writes(AccessKind kind) { return kind < AccessKind::read; }
constexpr bool is_strong(AccessKind kind) {
  return kind != AccessKind::write && kind != AccessKind::read && kind != AccessKind::read_only &&
         kind != AccessKind::texture_read;
}
constexpr bool is_volatile(AccessKind kind) {
  return kind == AccessKind::volatile_write || kind == AccessKind::volatile_read ||
         kind == AccessKind::volatile_test;
}
constexpr bool is_block_scoped(AccessKind kind) {
  return kind == AccessKind::block_atomic_write || kind == AccessKind::block_atomic_read;
}

/// When two overlapping accesses race. All but the last ask that nothing orders them.
enum class Conflict : std::uint8_t {
  never,
  unordered,
  between_blocks,
  unless_flag,  ///< Volatile data: some thread must test the word, or it is no flag.
  within_warp,  ///< Volatile accesses that rely on lanes running in step.
  within_launch,
};

/// `a` is the earlier, which matters only to whether a texture's read can be ordered.
constexpr Conflict conflict_between(AccessKind a, AccessKind b) {
  const AccessKind first = a < b ? a : b, second = a < b ? b : a;
  if (!writes(first)) return Conflict::never;
  if (second == AccessKind::read_only || b == AccessKind::texture_read)
    return Conflict::within_launch;
  if (!is_strong(a) || !is_strong(b)) return Conflict::unordered;
  if (is_block_scoped(a) || is_block_scoped(b)) return Conflict::between_blocks;
  if (first != AccessKind::volatile_write) return Conflict::never;
  if (second == AccessKind::volatile_read) return Conflict::unless_flag;
  return second == AccessKind::volatile_write || second == AccessKind::volatile_test
             ? Conflict::within_warp
             : Conflict::never;
}

}  // namespace workbook::sim
