// expect: pass
// The first addition is made while loading, into shared memory.
constexpr int kBlock = 256;

__global__ void sum(const float* in, float* total, int n) {
  __shared__ float sums[kBlock];
  int t = threadIdx.x;
  volatile float& own = sums[t];
  own = 0;
  for (int i = blockIdx.x * 2 * kBlock + t; i < n; i += gridDim.x * 2 * kBlock) {
    own = own + in[i] + (i + kBlock < n ? in[i + kBlock] : 0);
  }
  __syncthreads();

  for (int half = kBlock / 2; half > 0; half /= 2) {
    if (t < half) sums[t] += sums[t + half];
    __syncthreads();
  }
  if (t == 0) atomicAdd(total, sums[0]);
}
