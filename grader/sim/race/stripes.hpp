// The bytes that logged accesses touch, in as few pieces as they can be claimed in.
#pragma once

#include <cstdint>
#include <utility>

#include "sim/race/access_log.hpp"
#include "sim/race/byte_claims.hpp"

namespace workbook::sim {

/// At each of some places, each of some lanes touches `bytes` in a row.
class Stripes {
 public:
  Stripes(const AccessLog& log, const AccessRun& run)
      : offset_(run.offset), bytes_(run.bytes()), layout_{run.lanes,        run.pattern,
                                                          run.source.shift, run.places(),
                                                          run.stride,       writes(run.kind())} {
    // Lanes that write one place conflict with each other.
    if (!layout_.write) layout_.lanes = log.patterns[run.pattern].distinct(run.lanes);
    if (run.pattern == AccessRun::kAdjacent && run.lanes == kAllLanes) {
      layout_.lanes = lane_bit(0);
      bytes_ *= kWarpSize;
    }
    if (layout_.stride == bytes_) bytes_ *= std::exchange(layout_.places, 1);
  }

  /// Takes in `next` if each of its stripes starts where one of these ends.
  bool try_join(const Stripes& next) {
    if (next.offset_ != offset_ + bytes_ || next.layout_ != layout_) return false;
    bytes_ += next.bytes_;
    return true;
  }

  /// As ByteClaims::apply, with each stripe `moved` bytes further.
  template <ByteClaims::Action What>
  bool apply(ByteClaims& claims, DevicePointer array, const AccessLog& log,
             std::uint32_t moved = 0) const {
    const LanePattern& pattern = log.patterns[layout_.pattern];
    bool conflicts = false;
    for (std::uint32_t i = 0, offset = offset_ + moved; i < layout_.places;
         ++i, offset += layout_.stride) {
      for (const std::uint32_t lane : EachLane{layout_.lanes}) {
        conflicts |= claims.apply<What>(array + pattern.place(offset, lane, layout_.shift), bytes_,
                                        layout_.write);
      }
    }
    return conflicts;
  }

 private:
  struct Layout {
    LaneMask lanes;
    std::uint32_t pattern, shift, places, stride;
    bool write;

    bool operator==(const Layout&) const = default;
  };

  std::uint32_t offset_, bytes_;
  Layout layout_;
};

}  // namespace workbook::sim
