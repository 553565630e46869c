// expect: pass
// Doubles have the digits for the mean of the squares.
constexpr int kBlock = 256;
constexpr int kWarpSize = 32;
constexpr unsigned kAllLanes = 0xffffffff;
__device__ double warp_sum(double value) {
  for (int bit = kWarpSize / 2; bit > 0; bit /= 2) {
    value += __shfl_xor_sync(kAllLanes, value, bit);
  }
  return value;
}
__device__ double block_sum(double value) {
  constexpr int kWarps = kBlock / kWarpSize;
  __shared__ double warp_sums[kWarps];
  value = warp_sum(value);
  if (threadIdx.x % kWarpSize == 0) warp_sums[threadIdx.x / kWarpSize] = value;
  __syncthreads();
  double total = 0;
  for (int warp = 0; warp < kWarps; ++warp) total += warp_sums[warp];
  __syncthreads();
  return total;
}
__global__ void layer_norm(const float* in, const float* scale, const float* shift, float* out,
                           int cols, float epsilon) {
  const float* x = in + blockIdx.x * cols;
  float* y = out + blockIdx.x * cols;
  double sum = 0, squares = 0;
  for (int c = threadIdx.x; c < cols; c += kBlock) sum += x[c], squares += (double)x[c] * x[c];
  double mean = block_sum(sum) / cols;
  float variance = fmax(block_sum(squares) / cols - mean * mean, 0.0);
  float factor = rsqrtf(variance + epsilon);
  for (int c = threadIdx.x; c < cols; c += kBlock)
    y[c] = (x[c] - mean) * factor * scale[c] + shift[c];
}
