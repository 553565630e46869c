#include <torch/extension.h>

#include <cassert>

#include "kernels.cuh"

constexpr int kBlock = 64;
constexpr float kBias = 1.5f;
static __constant__ float weights[4];

namespace {

__device__ int calls;

struct Shift {
  float by;
  __device__ float operator()(float x) const { return x + by; }
};

template <typename Operation>
__global__ void apply(float* x, Operation operation) {
  assert(x != nullptr);
  ++calls;
  x[threadIdx.x] = operation(x[threadIdx.x]) * weights[1] + kBias;
}

}  // namespace

#define BINDING(type, name)                                                                 \
  torch::Tensor scale_##name(torch::Tensor x) {                                             \
    TORCH_CHECK(x.size > 0);                                                                \
    torch::Tensor y = torch::empty_like(x);                                                 \
    scale<type, 2><<<1, kBlock>>>(static_cast<type*>(x.data), static_cast<float*>(y.data)); \
    return y;                                                                               \
  }
BINDING(float, float)
BINDING(at::Half, half)

void shift(torch::Tensor x) {
  TORCH_CHECK(x.size > 0);
  apply<<<1, kBlock>>>(static_cast<float*>(x.data), Shift{1});
}
