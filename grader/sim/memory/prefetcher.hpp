// Fetches into the host's cache what an instruction will access next. The processor cannot foresee
// that, since to it all of a kernel's loads are one.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <utility>

#include "sim/memory/footprint.hpp"

namespace workbook::sim {

class Prefetcher {
 public:
  /// A smaller array stays in the cache.
  static constexpr std::uint64_t kLeastBytes = 256 << 10;

  /// A warp's access mostly moves by the same stride each round of a loop, or each block.
  void follow(std::uint32_t warp, std::uint32_t site, const Footprint& footprint) {
    constexpr std::uint32_t kLineBytes = 64, kStridesAhead = 2, kWidestRun = 512;
    Stream& stream = streams_[warp][site % kSites];
    const std::uint32_t stride = footprint.lowest - std::exchange(stream.lowest, footprint.lowest);
    const bool leaves_line = std::min(stride, -stride) >= kLineBytes;
    if (std::exchange(stream.stride, stride) != stride || !leaves_line) return;
    const std::uint32_t first = footprint.lowest + kStridesAhead * stride;
    const std::uint32_t span = footprint.highest - footprint.lowest;
    if (std::uint64_t{first} + span >= footprint.region->array.bytes) return;
    const std::byte* const ahead = footprint.region->data + first;
    if (span < kWidestRun) {
      for (std::uint32_t at = 0; at <= span; at += kLineBytes) __builtin_prefetch(ahead + at);
    } else {
      for (const std::uint32_t offset : footprint.offsets)
        __builtin_prefetch(ahead + (offset - footprint.lowest));
    }
  }

 private:
  static constexpr std::uint32_t kSites = 64;

  struct Stream {
    std::uint32_t lowest, stride;
  };

  PerWarp<std::array<Stream, kSites>> streams_{};
};

}  // namespace workbook::sim
