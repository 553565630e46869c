// An instruction's modifiers, packed into Operation::mode for the handlers that read them.
#pragma once

#include <span>
#include <string_view>

#include "ptx/type.hpp"
#include "sim/arithmetic/arithmetic.hpp"
#include "sim/arithmetic/values.hpp"

namespace workbook::sim::arithmetic {

enum class Rounding : u8 { nearest_even, toward_zero, down, up };

/// How two values may stand. A comparison is the set of those for which it holds.
enum Relation : u8 { kLess = 1, kEqual = 2, kGreater = 4, kUnordered = 8 };

template <typename T>
Relation relation_of(T a, T b) {
  return a < b ? kLess : a > b ? kGreater : a == b ? kEqual : kUnordered;
}

/// The modifiers of which no instruction takes more than one.
// clang-format off
enum class Variant : u8 {
  none,
  with_and, with_or, with_xor,                               // setp, set, lop3
  f4e, b4e, rc8, ecl, ecr, rc16,                             // prmt
  finite, infinite, number, notanumber, normal, subnormal,   // testp
  add, min, max,                                             // video
  xorsign,                                                   // min, max
};
// clang-format on

/// No bit is padding, so a Mode and an integer convert both ways.
struct Mode {
  Rounding rounding : 2;
  bool to_integral : 1;  ///< .rni and its kin.
  bool ftz : 1;
  u8 comparison : 4;
  Variant variant : 5;
  bool sat : 1;
  bool wrap : 1;
  bool plus_one : 1;
  ptx::Type first_type : 5;
  bool negate_product : 1;  ///< Of vmad, as is the next.
  bool negate_c : 1;
  bool third_type_signed : 1;
  ptx::Type second_type : 5;
  bool relu : 1;
  bool satfinite : 1;
  bool keeps_nan : 1;  ///< .NaN, of min and max.
  /// The video instructions' selectors, in encodings of their own.
  u32 d_selector : 8;
  u32 a_selector : 12;
  u32 b_selector : 12;
};

/// .ftz and .sat as masks of all ones or none. Vector code takes these in place of the Mode,
/// whose bit-fields would stop the vectoriser.
struct FloatFlags {
  u32 ftz = 0;
  u32 sat = 0;
};

[[gnu::always_inline]] inline Mode mode_of(const Operation& operation) {
  return __builtin_bit_cast(Mode, operation.mode);
}

inline FloatFlags flags_of(Mode mode) { return {0U - mode.ftz, 0U - mode.sat}; }

/// Passes over the modifiers that only choose a handler, such as "wide".
Mode read_mode(std::span<const std::string_view> words, std::span<const ptx::Type> types);

}  // namespace workbook::sim::arithmetic
