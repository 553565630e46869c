// Softmax without overflow: turn each row of scores into shares that add up to 1.
//
// The grader launches blocks of 32 x 4 threads, with a warp for each row.
//
// Read the lesson:  ./grade lesson row-softmax
// Check your work:  ./grade check row-softmax

#include <cmath>

constexpr int kWarpSize = 32;
constexpr unsigned kAllLanes = 0xffffffff;

// Every lane gets the sum of `value` over the warp. All 32 lanes must call it.
__device__ float warp_sum(float value) {
  for (int bit = kWarpSize / 2; bit > 0; bit /= 2) {
    value += __shfl_xor_sync(kAllLanes, value, bit);
  }
  return value;
}

__global__ void softmax(const float* in, float* out, int rows, int cols) {
  // TODO: find the maximum of this warp's row, then the sum of its powers, then the shares.
}
