// One pass finds both numbers: the sum is scaled down whenever the maximum grows.
#include <cmath>

constexpr int kWarpSize = 32;
constexpr unsigned kAllLanes = 0xffffffff;

__device__ float warp_sum(float value) {
  for (int bit = kWarpSize / 2; bit > 0; bit /= 2) {
    value += __shfl_xor_sync(kAllLanes, value, bit);
  }
  return value;
}

__device__ float warp_max(float value) {
  for (int bit = kWarpSize / 2; bit > 0; bit /= 2) {
    value = fmaxf(value, __shfl_xor_sync(kAllLanes, value, bit));
  }
  return value;
}

__global__ void softmax(const float* in, float* out, int rows, int cols) {
  int row = blockIdx.x * blockDim.y + threadIdx.y;
  int lane = threadIdx.x;
  if (row >= rows) return;
  const float* scores = in + row * cols;
  float* shares = out + row * cols;

  float own_peak = -INFINITY, own_sum = 0;
  for (int c = lane; c < cols; c += kWarpSize) {
    float higher = fmaxf(own_peak, scores[c]);
    own_sum = own_sum * __expf(own_peak - higher) + __expf(scores[c] - higher);
    own_peak = higher;
  }
  float peak = warp_max(own_peak);
  float sum = warp_sum(own_sum * __expf(own_peak - peak));

  for (int c = lane; c < cols; c += kWarpSize) shares[c] = expf(scores[c] - peak) / sum;
}
