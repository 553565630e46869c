// The floating-point operations that several families of instructions share.
#pragma once

#include "sim/arithmetic/float_format.hpp"

namespace workbook::sim::arithmetic {

template <typename T>
T float_add(T a, T b) {
  return with_gpu_nan(a + b, b, a);
}

// A number wins over NaN, and -0 is less than +0.
template <typename T>
T float_minimum(T a, T b) {
  const T lower = a < b || std::isnan(b) ? a : b;
  return with_gpu_nan(a == b ? from_bits<T>(to_bits(a) | to_bits(b)) : lower, b, a);
}

template <typename T>
T float_maximum(T a, T b) {
  const T higher = a > b || std::isnan(b) ? a : b;
  return with_gpu_nan(a == b ? from_bits<T>(to_bits(a) & to_bits(b)) : higher, b, a);
}

}  // namespace workbook::sim::arithmetic
