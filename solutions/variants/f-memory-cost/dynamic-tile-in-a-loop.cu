// Dynamic shared memory, filled in a loop with clamped indices, and summed backwards.
__global__ void window_sum(const float* __restrict__ in, float* __restrict__ out, int n) {
  extern __shared__ float tile[];
  int first = blockIdx.x * blockDim.x;
  for (int t = threadIdx.x; t < blockDim.x + 7; t += blockDim.x)
    tile[t] = in[min(first + t, n + 6)];
  __syncthreads();
  float sum = 0.0f;
  for (int offset = 7; offset >= 0; --offset) sum += tile[threadIdx.x + offset];
  if (first + threadIdx.x < n) out[first + threadIdx.x] = sum;
}
