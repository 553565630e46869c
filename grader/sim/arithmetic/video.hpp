// What the scalar and the SIMD video instructions compute on the parts that they select.
#pragma once

#include <algorithm>

#include "sim/arithmetic/mode.hpp"

namespace workbook::sim::arithmetic {

using PartFunction = s64 (*)(s64 a, s64 b, Mode mode);

inline s64 part_sum(s64 a, s64 b, Mode) { return a + b; }
inline s64 part_difference(s64 a, s64 b, Mode) { return a - b; }
inline s64 part_distance(s64 a, s64 b, Mode) { return a < b ? b - a : a - b; }
inline s64 part_minimum(s64 a, s64 b, Mode) { return std::min(a, b); }
inline s64 part_maximum(s64 a, s64 b, Mode) { return std::max(a, b); }
inline s64 part_comparison(s64 a, s64 b, Mode mode) {
  return (relation_of(a, b) & mode.comparison) != 0 ? 1 : 0;
}

struct VideoSigns {
  bool d;
  bool a;
  bool b;
};

/// A comparison names no type for its result, which is unsigned.
inline VideoSigns signs_of(Mode mode) {
  const bool first = ptx::is_signed(mode.first_type);
  const bool second = ptx::is_signed(mode.second_type);
  if (mode.comparison != 0) return {false, first, second};
  return {first, second, mode.third_type_signed};
}

}  // namespace workbook::sim::arithmetic
