// Which bits of a frame's registers are undefined. Nearly always none are.
#pragma once

#include <cstdint>
#include <vector>

#include "sim/base/lanes.hpp"
#include "sim/memory/definedness.hpp"

namespace workbook::sim {

struct UndefinedBits {
  std::uint64_t bits = 0;
  OriginTag origin = kDefined;

  explicit operator bool() const { return bits != 0; }
};

class UndefinedRegisters {
 public:
  explicit UndefinedRegisters(std::uint32_t rows) : rows_(rows) {}

  bool any() const { return undefined_rows_ != 0; }
  /// The lanes in which `operand` may have undefined bits.
  LaneMask lanes(Operand operand) const {
    return any() && !operand.constant ? lanes_[operand.row] : 0;
  }
  /// Among the low `width` bits.
  UndefinedBits at(Operand operand, std::uint32_t lane, std::uint32_t width) const {
    if (!has_lane(lanes(operand), lane)) return {};
    const UndefinedBits& held = bits_[operand.row][lane];
    return {held.bits & low_bits(width), held.origin};
  }

  /// Among the bits that the instruction uses.
  UndefinedBits at(Operand operand, std::uint32_t lane) const {
    return at(operand, lane, operand.bits);
  }

  void clear(Operand operand, LaneMask lanes) {
    if ((this->lanes(operand) & lanes) == 0) return;
    if ((lanes_[operand.row] &= ~lanes) == 0) --undefined_rows_;
  }
  void clear_all() {
    if (any()) lanes_.assign(rows_, 0);
    undefined_rows_ = 0;
  }
  void set(Operand operand, LaneMask lanes, UndefinedBits value) {
    if (!value || lanes == 0) return clear(operand, lanes);
    if (!bits_) {
      lanes_.resize(rows_);
      bits_ = make_zeroed<PerLane<UndefinedBits>>(rows_);
    }
    if (lanes_[operand.row] == 0) ++undefined_rows_;
    lanes_[operand.row] |= lanes;
    for (const std::uint32_t lane : EachLane{lanes}) bits_[operand.row][lane] = value;
  }

 private:
  std::uint32_t undefined_rows_ = 0, rows_;
  std::vector<LaneMask> lanes_;
  ZeroedBuffer<PerLane<UndefinedBits>> bits_;
};

}  // namespace workbook::sim
