// expect: pass
// The last warp to take a ticket adds up the sums.
__device__ float warp_sum(float v) {
  for (int d = 16; d; d /= 2) v += __shfl_down_sync(~0u, v, d);
  return v;
}

__global__ void sum(const float* in, float* total, int n) {
  int t = threadIdx.x;
  float v = 0;
  for (int i = blockIdx.x * 256 + t; i < n; i += gridDim.x * 256) v += in[i];
  __shared__ volatile float s[8];
  __shared__ int k;
  if (!t) k = 0;
  __syncthreads();
  v = warp_sum(v);
  if (t % 32 == 0) {
    s[t / 32] = v;
    __threadfence_block();
    if (atomicAdd(&k, 1) == 7) {
      __threadfence_block();
      v = 0;
      for (int i = 0; i < 8; i++) v += s[i];
      atomicAdd(total, v);
    }
  }
}
