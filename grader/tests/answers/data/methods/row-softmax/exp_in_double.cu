// expect: wrong-output
// No maximum: a double only moves the overflow to 710.
#include <cmath>
constexpr int kWarpSize = 32;
constexpr unsigned kAllLanes = 0xffffffff;
__device__ double warp_sum(double value) {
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
  double sum = 0;
  for (int c = lane; c < cols; c += kWarpSize) sum += exp((double)scores[c]);
  sum = warp_sum(sum);
  for (int c = lane; c < cols; c += kWarpSize) shares[c] = exp((double)scores[c]) / sum;
}
