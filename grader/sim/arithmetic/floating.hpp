// The floating-point operations that atomics share with instructions.
#pragma once

#include "sim/arithmetic/float_format.hpp"

namespace workbook::sim::arithmetic {

template <typename T>
T float_add(T a, T b) {
  return with_gpu_nan(a + b, b, a);
}

}  // namespace workbook::sim::arithmetic
