// expect: rule
// says: one after another
// One warp loops over shared memory.
constexpr int kBlock = 256;

__global__ void sum(const float* in, float* total, int n) {
  __shared__ float sums[kBlock];
  int t = threadIdx.x;
  float partial = 0;
  for (int i = blockIdx.x * kBlock + t; i < n; i += gridDim.x * kBlock) partial += in[i];
  sums[t] = partial;
  __syncthreads();

  float part = 0;
  if (t < 32) {
    for (int j = 0; j < 8; ++j) part += sums[j * 32 + t];
    for (int d = 16; d > 0; d /= 2) part += __shfl_down_sync(~0u, part, d);
  }
  __syncthreads();
  if (t == 0) sums[0] = part;
  __syncthreads();
  if (t == 0) atomicAdd(total, sums[0]);
}
