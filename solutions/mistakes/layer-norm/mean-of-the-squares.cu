// Draws: wrong-output "a float loses it"
constexpr int kBlock = 256;
constexpr int kWarpSize = 32;
constexpr unsigned kAllLanes = 0xffffffff;

__device__ float warp_sum(float value) {
  for (int bit = kWarpSize / 2; bit > 0; bit /= 2) {
    value += __shfl_xor_sync(kAllLanes, value, bit);
  }
  return value;
}

__device__ float block_sum(float value) {
  constexpr int kWarps = kBlock / kWarpSize;
  __shared__ float warp_sums[kWarps];
  value = warp_sum(value);
  if (threadIdx.x % kWarpSize == 0) warp_sums[threadIdx.x / kWarpSize] = value;
  __syncthreads();

  float total = 0;
  for (int warp = 0; warp < kWarps; ++warp) total += warp_sums[warp];
  __syncthreads();
  return total;
}

__global__ void layer_norm(const float* in, const float* scale, const float* shift, float* out,
                           int cols, float epsilon) {
  const float* x = in + blockIdx.x * cols;
  float* y = out + blockIdx.x * cols;

  float sum = 0;
  for (int c = threadIdx.x; c < cols; c += kBlock) sum += x[c];
  float mean = block_sum(sum) / cols;

  float squares = 0;
  for (int c = threadIdx.x; c < cols; c += kBlock) squares += x[c] * x[c];
  float variance = block_sum(squares) / cols - mean * mean;

  float factor = rsqrtf(variance + epsilon);
  for (int c = threadIdx.x; c < cols; c += kBlock)
    y[c] = (x[c] - mean) * factor * scale[c] + shift[c];
}
