// expect: pass
// Neighbours are paired, by the first threads.
constexpr int kBlock = 256;

__global__ void sum(const float* in, float* total, int n) {
  __shared__ float sums[kBlock];
  int t = threadIdx.x;
  float partial = 0;
  for (int i = blockIdx.x * kBlock + t; i < n; i += gridDim.x * kBlock) partial += in[i];
  sums[t] = partial;
  __syncthreads();

  for (int s = 1; s < kBlock; s *= 2) {
    int index = 2 * s * t;
    if (index < kBlock) sums[index] += sums[index + s];
    __syncthreads();
  }
  if (t == 0) atomicAdd(total, sums[0]);
}
