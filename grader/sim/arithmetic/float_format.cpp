#include "sim/arithmetic/float_format.hpp"

#include <algorithm>
#include <bit>

namespace workbook::sim::arithmetic {
namespace {

bool rounds_outward(Rounding rounding, bool negative) {
  return rounding == (negative ? Rounding::down : Rounding::up);
}

/// significand / 2^places, rounded to an integer.
u64 shift_and_round(u64 significand, u32 places, bool negative, Rounding rounding) {
  constexpr u64 kHalfway = u64{1} << 63;
  const u64 kept = places < 64 ? significand >> places : 0;
  const u64 dropped = places <= 64 ? significand << (64 - places) : 1;
  if (rounding == Rounding::nearest_even) return kept + (dropped > kHalfway - (kept & 1) ? 1 : 0);
  return kept + (dropped != 0 && rounds_outward(rounding, negative) ? 1 : 0);
}

}  // namespace

u64 round_to_format(FloatFormat format, bool negative, u64 significand, s32 exponent,
                    Rounding rounding) {
  const u64 sign = negative ? format.sign() : 0;
  if (significand == 0) return sign;

  const s32 zeros = std::countl_zero(significand);
  const s32 biased = exponent + 63 - zeros + format.bias();
  const u32 places = 63 - format.fraction_bits + std::max(1 - biased, 0);
  // The leading one, and any carry out of rounding, add to the exponent's field.
  const u64 magnitude = (static_cast<u64>(std::max(biased - 1, 0)) << format.fraction_bits) +
                        shift_and_round(significand << zeros, places, negative, rounding);
  if (magnitude < format.infinity()) return sign | magnitude;
  const bool overflows = rounding == Rounding::nearest_even || rounds_outward(rounding, negative);
  return sign | (overflows ? format.infinity() : format.infinity() - 1);
}

u64 round_to_format(FloatFormat format, f64 value, Rounding rounding) {
  const bool negative = std::signbit(value);
  if (std::isinf(value)) return (negative ? format.sign() : 0) | format.infinity();
  const auto biased = static_cast<s32>(to_bits(value) >> 52 & 0x7ff);
  const u64 significand = (to_bits(value) & low_bits(52)) | (biased > 0 ? u64{1} << 52 : 0);
  return round_to_format(format, negative, significand,
                         std::max(biased, 1) - kDoubleFormat.bias() - 52, rounding);
}

}  // namespace workbook::sim::arithmetic
