// Which range of a shared array each warp has touched, and when. It shows at a glance that most
// accesses meet nothing unordered, whichever kind of barrier the kernel uses.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <optional>

#include "sim/race/block_clocks.hpp"

namespace workbook::sim {

struct ByteRange {
  std::uint32_t begin = 0, end = UINT32_MAX;

  bool contains(ByteRange other) const { return begin <= other.begin && other.end <= end; }
  void widen(ByteRange other) {
    begin = std::min(begin, other.begin);
    end = std::max(end, other.end);
  }
};

class RangeSummary {
 public:
  bool empty() const { return active_ == 0; }
  void clear() { active_ = 0; }

  void add(std::uint32_t warp, Epoch epoch, ByteRange range) {
    History& history = warps_[warp];
    if (!has_lane(active_, warp)) {
      active_ |= lane_bit(warp);
      history.count = 1;
      history.spans[0] = {epoch, range};
    } else if (history.spans[0].epoch == epoch) {
      history.spans[0].range.widen(range);
    } else {
      history.begin_span({epoch, range});
    }
  }

  /// The widest range round `range` in which all is ordered before `warp`; nothing if none is.
  std::optional<ByteRange> ordered_around(const BlockClocks& clocks, std::uint32_t warp,
                                          ByteRange range) const {
    ByteRange around;
    for (const std::uint32_t other : EachLane{active_}) {
      const History& history = warps_[other];
      const Epoch known = clocks.known_epoch(warp, other);
      for (std::uint32_t i = 0; i < history.count && history.spans[i].epoch >= known; ++i) {
        const ByteRange touched = history.spans[i].range;
        if (touched.end <= range.begin) {
          around.begin = std::max(around.begin, touched.end);
        } else if (touched.begin >= range.end) {
          around.end = std::min(around.end, touched.begin);
        } else {
          return std::nullopt;
        }
      }
    }
    return around;
  }

 private:
  struct Span {
    Epoch epoch;
    ByteRange range;
  };
  /// Newest first: enough for the stages of a pipeline. The last stands for all older ones too.
  struct History {
    std::uint32_t count = 0;
    std::array<Span, 6> spans;

    [[gnu::noinline]] void begin_span(Span span) {
      if (count == spans.size()) spans[--count - 1].range.widen(spans.back().range);
      std::copy_backward(spans.begin(), spans.begin() + count, spans.begin() + count + 1);
      spans[0] = span;
      ++count;
    }
  };

  std::uint32_t active_ = 0;  // A bit for each warp.
  PerWarp<History> warps_;
};

}  // namespace workbook::sim
