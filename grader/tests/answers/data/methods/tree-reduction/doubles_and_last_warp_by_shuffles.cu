// expect: pass
// A shuffle of a double is two instructions.
constexpr int kBlock = 256;

__global__ void sum(const float* in, float* total, int n) {
  __shared__ double sums[kBlock];
  int t = threadIdx.x;
  float partial = 0;
  for (int i = blockIdx.x * kBlock + t; i < n; i += gridDim.x * kBlock) partial += in[i];
  sums[t] = partial;
  __syncthreads();

  for (int half = kBlock / 2; half >= 32; half /= 2) {
    if (t < half) sums[t] += sums[t + half];
    __syncthreads();
  }
  if (t >= 32) return;
  double part = sums[t];
  for (int d = 16; d > 0; d /= 2) part += __shfl_down_sync(~0u, part, d);
  if (t == 0) atomicAdd(total, float(part));
}
