// The earlier accesses to an array that a later one may race with.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "sim/base/zeroed_buffer.hpp"
#include "sim/race/accessor.hpp"

namespace workbook::sim {

/// One accessor for each cell of an array. It takes no memory until it is used.
struct Plane {
  ZeroedBuffer<std::uint64_t> who;  ///< The serial, above the site.
  ZeroedBuffer<Epoch> when;         ///< Missing while every time is 0.

  static constexpr std::uint64_t pack(ThreadId thread, Site site) {
    return thread << kFlaggedSiteBits | site;
  }
  ThreadId thread_at(std::uint64_t cell) const { return who[cell] >> kFlaggedSiteBits; }
  Accessor at(std::uint64_t cell) const {
    if (!who) return {};
    return {thread_at(cell), static_cast<Site>(who[cell] % (1 << kFlaggedSiteBits)),
            when ? when[cell] : 0};
  }
};

/// A copy or a fill, which is one accessor for a whole range.
struct Transfer {
  ThreadId serial = 0;
  std::uint64_t offset = 0, bytes = 0;
  AccessClass type = AccessClass::read;
};

/// A read of shared memory that is stamped only if a write follows before the next barrier.
struct DeferredRead {
  /// Leaves the offsets to the caller, who sets them all.
  DeferredRead(ThreadId warp, Site site, LaneMask lanes, std::uint32_t bytes)
      : warp(warp), site(site), lanes(lanes), bytes(bytes) {}

  ThreadId warp;
  Site site;
  LaneMask lanes;
  std::uint32_t bytes;
  std::array<std::uint32_t, kWarpSize> offsets;
};

class Shadow {
 public:
  explicit Shadow(std::uint64_t bytes) : bytes_(bytes) {}

  /// A cell is as wide as the narrowest access so far.
  std::uint32_t cell_shift() const { return cell_shift_; }
  void narrow_cells_to(std::uint32_t bytes) {
    if (bytes < (1U << cell_shift_)) split_cells(bytes);
  }

  /// Each class of access keeps two accessors that nothing orders, as far apart as can be. With
  /// only the last, a thread that adds to a total and then reads it would hide everyone else.
  const std::array<Plane, 2>& planes(AccessClass type) const {
    return planes_[static_cast<int>(type)];
  }
  /// Made ready to hold an accessor of this time.
  Plane& plane_for(AccessClass type, int slot, Epoch time);

  /// The latest warp to make each class of access, and its time: enough to pass over most planes.
  std::array<Accessor, kAccessClasses> latest{};
  /// The highest serial of each class, which differs from the latest when blocks take turns.
  std::array<ThreadId, kAccessClasses> highest{};
  std::vector<Transfer> transfers;  ///< Oldest first.
  std::vector<DeferredRead> deferred_reads;
  Epoch deferred_time = 0;

 private:
  std::uint64_t cells() const { return (bytes_ >> cell_shift_) + 1; }
  void split_cells(std::uint32_t bytes);

  std::uint64_t bytes_;
  std::uint32_t cell_shift_ = 5;
  std::array<std::array<Plane, 2>, kAccessClasses> planes_;
};

}  // namespace workbook::sim
