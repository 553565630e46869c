// One thread makes the block's running sums, and each window is a difference of two.
__global__ void window_sum(const float* in, float* out, int n) {
  __shared__ float before[264];
  int first = blockIdx.x * 256;
  if (threadIdx.x == 0) {
    before[0] = 0.0f;
    for (int j = 0; j < 263 && first + j < n + 7; ++j) before[j + 1] = before[j] + in[first + j];
  }
  __syncthreads();
  int t = threadIdx.x;
  if (first + t < n) out[first + t] = before[t + 8] - before[t];
}
