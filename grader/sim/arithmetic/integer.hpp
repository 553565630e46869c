// The integer operations that several families of instructions share.
#pragma once

#include "sim/arithmetic/values.hpp"

namespace workbook::sim::arithmetic {

template <typename T>
T add(T a, T b) {
  return static_cast<T>(to_bits(a) + to_bits(b));
}

template <typename T>
T multiply_low(T a, T b) {
  return static_cast<T>(to_bits(a) * to_bits(b));
}

template <typename T>
Doubled<T> multiply_wide(T a, T b) {
  return Doubled<T>{a} * Doubled<T>{b};
}

template <typename T>
T multiply_high(T a, T b) {
  return static_cast<T>(multiply_wide(a, b) >> kWidth<T>);
}

template <typename T>
T minimum(T a, T b) {
  return a < b ? a : b;
}

template <typename T>
T maximum(T a, T b) {
  return a < b ? b : a;
}

template <typename T>
T bitwise_and(T a, T b) {
  return a & b;
}

template <typename T>
T bitwise_or(T a, T b) {
  return a | b;
}

template <typename T>
T bitwise_xor(T a, T b) {
  return a ^ b;
}

}  // namespace workbook::sim::arithmetic
