#pragma once

namespace at {
struct Tensor {
  void* data;
  int size;
};
}  // namespace at
