#pragma once
#include <ATen/Functions.h>
#include <c10/util/Half.h>

namespace torch {
using namespace at;
constexpr float only_in_the_whole(float x) { return x; }
}  // namespace torch

#define TORCH_CHECK(condition)                       \
  if (!(condition)) throw at::Failure {              \
      __FILE__, __func__, static_cast<int>(__LINE__) \
    }
