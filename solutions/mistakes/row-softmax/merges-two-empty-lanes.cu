// Draws: wrong-output "Some lanes have no column"
#include <cmath>

__global__ void softmax(const float* in, float* out, int rows, int cols) {
  int row = blockIdx.x * blockDim.y + threadIdx.y;
  if (row >= rows) return;
  const float* scores = in + row * cols;

  float peak = -INFINITY, sum = 0;
  const auto merge = [&](float other_peak, float other_sum) {
    float higher = fmaxf(peak, other_peak);
    sum = sum * expf(peak - higher) + other_sum * expf(other_peak - higher);
    peak = higher;
  };
  for (int c = threadIdx.x; c < cols; c += 32) merge(scores[c], 1);
  for (int bit = 16; bit > 0; bit /= 2)
    merge(__shfl_xor_sync(0xffffffff, peak, bit), __shfl_xor_sync(0xffffffff, sum, bit));

  for (int c = threadIdx.x; c < cols; c += 32) out[row * cols + c] = expf(scores[c] - peak) / sum;
}
