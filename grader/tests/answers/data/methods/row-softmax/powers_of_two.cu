// expect: pass
// Folds log2(e) into the scores, as attention kernels do.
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
  float peak = -INFINITY;
  for (int c = lane; c < cols; c += kWarpSize) peak = fmaxf(peak, scores[c]);
  peak = warp_max(peak);
  float sum = 0;
  for (int c = lane; c < cols; c += kWarpSize) sum += exp2f(scores[c] * 1.44269504f - peak * 1.44269504f);
  sum = warp_sum(sum);
  for (int c = lane; c < cols; c += kWarpSize) shares[c] = exp2f(scores[c] * 1.44269504f - peak * 1.44269504f) / sum;
}
