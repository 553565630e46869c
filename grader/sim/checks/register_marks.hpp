// Which bits of a frame's registers hold no written value. Nearly always none do.
#pragma once

#include <cstdint>
#include <vector>

#include "sim/lanes.hpp"
#include "sim/memory/marks.hpp"

namespace workbook::sim {

struct UnwrittenBits {
  std::uint64_t bits = 0;
  Mark mark = kWritten;

  explicit operator bool() const { return bits != 0; }
};

constexpr std::uint64_t low_bits(std::uint32_t count) { return UINT64_MAX >> (64 - count); }

class RegisterMarks {
 public:
  explicit RegisterMarks(std::uint32_t rows) : rows_(rows) {}

  bool any() const { return marked_rows_ != 0; }
  /// The lanes in which `operand` may have unwritten bits.
  LaneMask lanes(Operand operand) const {
    return any() && !operand.constant ? lanes_[operand.row] : 0;
  }
  /// Among the low `width` bits.
  UnwrittenBits at(Operand operand, std::uint32_t lane, std::uint32_t width) const {
    if (!has_lane(lanes(operand), lane)) return {};
    const UnwrittenBits& held = bits_[operand.row][lane];
    return {held.bits & low_bits(width), held.mark};
  }

  void clear(Operand operand, LaneMask lanes) {
    if ((this->lanes(operand) & lanes) == 0) return;
    if ((lanes_[operand.row] &= ~lanes) == 0) --marked_rows_;
  }
  void clear_all() {
    if (any()) lanes_.assign(rows_, 0);
    marked_rows_ = 0;
  }
  void set(Operand operand, LaneMask lanes, UnwrittenBits value) {
    if (!value || lanes == 0) return clear(operand, lanes);
    if (!bits_) {
      lanes_.resize(rows_);
      bits_ = make_zeroed<PerLane<UnwrittenBits>>(rows_);
    }
    if (lanes_[operand.row] == 0) ++marked_rows_;
    lanes_[operand.row] |= lanes;
    for (const std::uint32_t lane : EachLane{lanes}) bits_[operand.row][lane] = value;
  }

 private:
  std::uint32_t marked_rows_ = 0, rows_;
  std::vector<LaneMask> lanes_;
  ZeroedBuffer<PerLane<UnwrittenBits>> bits_;
};

}  // namespace workbook::sim
