#pragma once

namespace at {
inline Tensor empty_like(const Tensor& other) { return other; }
}  // namespace at
