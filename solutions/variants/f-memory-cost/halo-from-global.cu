// The last windows of a block read their ends straight from global memory.
__global__ void window_sum(const float* in, float* out, int n) {
  __shared__ float tile[256];
  int t = threadIdx.x;
  int i = blockIdx.x * 256 + t;
  if (i < n + 7) tile[t] = in[i];
  __syncthreads();
  if (i >= n) return;
  float sum = 0.0f;
  for (int j = 0; j < 8; ++j) sum += t + j < 256 ? tile[t + j] : in[i + j];
  out[i] = sum;
}
