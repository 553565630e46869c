#pragma once

namespace at {
struct Failure {
  const char *file, *function;
  int line;
};

struct Tensor {
  void* data;
  int size;
};
}  // namespace at
