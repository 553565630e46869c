// Layer norm: give each row a mean of 0 and a variance of 1, with a block for each row.
//
// The grader launches a block for each row. `scale` and `shift` have one value for each column.
//
// Read the lesson:  ./grade lesson layer-norm
// Check your work:  ./grade check layer-norm

constexpr int kWarpSize = 32;
constexpr unsigned kAllLanes = 0xffffffff;

// Every lane gets the sum of `value` over the warp. All 32 lanes must call it.
__device__ float warp_sum(float value) {
  for (int bit = kWarpSize / 2; bit > 0; bit /= 2) {
    value += __shfl_xor_sync(kAllLanes, value, bit);
  }
  return value;
}

// A block has 256 threads.
__global__ void layer_norm(const float* in, const float* scale, const float* shift, float* out,
                           int cols, float epsilon) {
  // TODO: find the mean of this block's row, then its variance. Normalise, scale and shift it.
}
