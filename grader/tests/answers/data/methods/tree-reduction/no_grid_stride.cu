// expect: wrong-output
// says: grid-stride loop
// One element for each thread.
constexpr int kBlock = 256;

__global__ void sum(const float* in, float* total, int n) {
  __shared__ float sums[kBlock];
  int t = threadIdx.x;
  float partial = 0;
  if (int i = blockIdx.x * kBlock + t; i < n) partial += in[i];
  sums[t] = partial;
  __syncthreads();

  for (int half = kBlock / 2; half > 0; half /= 2) {
    if (t < half) sums[t] += sums[t + half];
    __syncthreads();
  }
  if (t == 0) atomicAdd(total, sums[0]);
}
