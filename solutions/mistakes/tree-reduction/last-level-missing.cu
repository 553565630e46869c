// Draws: wrong-output "half = 1"
constexpr int kBlock = 256;

__global__ void sum(const float* in, float* total, int n) {
  __shared__ float sums[kBlock];
  int t = threadIdx.x;

  float partial = 0;
  for (int i = blockIdx.x * kBlock + t; i < n; i += gridDim.x * kBlock) partial += in[i];
  sums[t] = partial;
  __syncthreads();

  for (int half = kBlock / 2; half > 1; half /= 2) {
    if (t < half) sums[t] += sums[t + half];
    __syncthreads();
  }
  if (t == 0) atomicAdd(total, sums[0]);
}
