#pragma once

namespace c10 {
struct Half {
  short bits;
  constexpr operator float() const { return bits; }
};
}  // namespace c10

namespace at {
using c10::Half;
}  // namespace at
