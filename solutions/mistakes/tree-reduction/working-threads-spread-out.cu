// Draws: rule "whole warps rest"
constexpr int kBlock = 256;

__global__ void sum(const float* in, float* total, int n) {
  __shared__ float sums[kBlock];
  int t = threadIdx.x;

  float partial = 0;
  for (int i = blockIdx.x * kBlock + t; i < n; i += gridDim.x * kBlock) partial += in[i];
  sums[t] = partial;
  __syncthreads();

  for (int gap = 1; gap < kBlock; gap *= 2) {
    if (t % (2 * gap) == 0) sums[t] += sums[t + gap];
    __syncthreads();
  }
  if (t == 0) atomicAdd(total, sums[0]);
}
