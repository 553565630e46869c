// Draws: rule "as a tree"
constexpr int kBlock = 256;

__global__ void sum(const float* in, float* total, int n) {
  __shared__ float sums[kBlock];
  int t = threadIdx.x;

  float partial = 0;
  for (int i = blockIdx.x * kBlock + t; i < n; i += gridDim.x * kBlock) partial += in[i];
  sums[t] = partial;
  __syncthreads();

  if (t != 0) return;
  for (int other = 1; other < kBlock; ++other) partial += sums[other];
  atomicAdd(total, partial);
}
