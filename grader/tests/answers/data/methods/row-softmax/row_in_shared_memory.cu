// expect: out-of-bounds
// Assumes that a row has at most 3000 scores.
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
  __shared__ float kept[4][3000];
  for (int c = lane; c < cols; c += kWarpSize) kept[threadIdx.y][c] = scores[c];
  scores = kept[threadIdx.y];
  float peak = -INFINITY;
  for (int c = lane; c < cols; c += kWarpSize) peak = fmaxf(peak, scores[c]);
  peak = warp_max(peak);
  float sum = 0;
  for (int c = lane; c < cols; c += kWarpSize) sum += expf(scores[c] - peak);
  sum = warp_sum(sum);
  for (int c = lane; c < cols; c += kWarpSize) shares[c] = expf(scores[c] - peak) / sum;
}
