// expect: pass
// Each level adds four values.
constexpr int kBlock = 256;

__global__ void sum(const float* in, float* total, int n) {
  __shared__ float sums[kBlock];
  int t = threadIdx.x;
  float partial = 0;
  for (int i = blockIdx.x * kBlock + t; i < n; i += gridDim.x * kBlock) partial += in[i];
  sums[t] = partial;
  __syncthreads();

  for (int q = kBlock / 4; q > 0; q /= 4) {
    if (t < q) sums[t] += sums[t + q] + sums[t + 2 * q] + sums[t + 3 * q];
    __syncthreads();
  }
  if (t == 0) atomicAdd(total, sums[0]);
}
