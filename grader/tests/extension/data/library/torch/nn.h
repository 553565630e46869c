#pragma once
#include <torch/types.h>

#define TORCH_HAS_NN 1

namespace torch::nn {
struct Linear {};
}  // namespace torch::nn

namespace at {
inline int found_by_argument(const Tensor&) { return 1; }
}  // namespace at
