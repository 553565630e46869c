// Draws: rule "with shuffles"
__global__ void sum(const float* in, float* total, int n) {
  __shared__ float sums[256];
  float partial = 0;
  for (int i = blockIdx.x * 256 + threadIdx.x; i < n; i += gridDim.x * 256) partial += in[i];
  sums[threadIdx.x] = partial;
  for (int half = 128; half > 0; half /= 2) {
    __syncthreads();
    if (threadIdx.x < half) sums[threadIdx.x] += sums[threadIdx.x + half];
  }
  if (threadIdx.x == 0) atomicAdd(total, sums[0]);
}
