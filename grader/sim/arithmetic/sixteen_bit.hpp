// Arithmetic on f16 and bf16 by way of f32. That has over twice their precision, so a sum or a
// product is the same as if it were rounded once.
#pragma once

#include <cmath>

#include "sim/arithmetic/float_format.hpp"

namespace workbook::sim::arithmetic {

template <f32 (*Widen)(u16), u16 (*Narrow)(f32), auto Function>
struct InSixteenBits;

template <f32 (*Widen)(u16), u16 (*Narrow)(f32), typename... Operands, f32 (*Function)(Operands...)>
struct InSixteenBits<Widen, Narrow, Function> {
  template <typename>
  using One = u16;

  static u16 low(One<Operands>... operands) { return Narrow(Function(Widen(operands)...)); }
  static u32 both(Bits<Operands>... operands) {
    return low(operands...) | u32{low((operands >> 16)...)} << 16;
  }
};

template <auto Function>
using InHalf = InSixteenBits<from_half, nearest_half, Function>;

template <auto Function>
using InBfloat = InSixteenBits<from_bfloat, nearest_bfloat, Function>;

/// a * b + c, with the last bit set if it is inexact, so that it cannot pass for a tie when it is
/// rounded again to fewer bits.
inline f32 fused_to_odd(f32 a, f32 b, f32 c) {
  const f64 product = f64{a} * b;  // Exact.
  const f64 sum = product + c;
  const f64 c_in_sum = sum - product;
  const f64 lost = (product - (sum - c_in_sum)) + (c - c_in_sum);
  const auto nearest = static_cast<f32>(sum);
  const f64 outward = ((sum - nearest) + lost) * std::copysign(1.0, sum);
  const u32 too_large = outward < 0 ? 1 : 0, too_small = outward > 0 ? 1 : 0;
  return from_bits<f32>((to_bits(nearest) - too_large) | too_large | too_small);
}

}  // namespace workbook::sim::arithmetic
