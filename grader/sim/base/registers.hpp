// A warp's registers, laid out [register][lane] so that a loop over lanes becomes vector code.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "device/geometry.hpp"

namespace workbook::sim {

constexpr LaneMask kAllLanes = 0xffffffff;

// Operations see the same row as integers and as floats.
using Word [[gnu::may_alias]] = std::uint32_t;
using DoubleWord [[gnu::may_alias]] = std::uint64_t;

/// A register of up to 32 bits takes a row, and one of 64 bits two. A narrow value is read from
/// the low bits of its word, and written extended by its own signedness. A predicate is a lane
/// mask in the first word of a row.
struct alignas(64) Row {
  std::uint32_t words[kWarpSize];
};

struct Operand {
  std::uint32_t row = 0;
  bool constant = false;     ///< An immediate, repeated across the lanes of a row of constants.
  bool wide = false;         ///< Its register has 64 bits.
  bool negated : 1 = false;  ///< A predicate written `!p`.
  /// It decides what the instruction does, as an address or the amount of a shift does.
  bool steers : 1 = false;
  std::uint8_t bits = 0;  ///< How many the instruction uses; 1 for a predicate.
};

struct Registers {
  std::array<Row*, 2> rows{};  ///< The running function's own, and the constants.
  LaneMask carry = 0;          ///< The flag of add.cc and its kin.

  Word* words(Operand operand) const { return rows[operand.constant ? 1 : 0][operand.row].words; }
  DoubleWord* double_words(Operand operand) const {
    return reinterpret_cast<DoubleWord*>(words(operand));
  }
  LaneMask predicate(Operand operand) const {
    return operand.negated ? ~*words(operand) : *words(operand);
  }
  void set_predicate(Operand operand, LaneMask value, LaneMask lanes) const {
    Word& mask = *words(operand);
    mask = (mask & ~lanes) | (value & lanes);
  }
};

}  // namespace workbook::sim
