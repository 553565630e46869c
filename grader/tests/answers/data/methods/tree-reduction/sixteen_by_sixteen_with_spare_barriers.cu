// expect: rule
// says: one after another
// Two loops, and barriers that order nothing.
constexpr int kBlock = 256;

__global__ void sum(const float* in, float* total, int n) {
  __shared__ float sums[kBlock];
  int t = threadIdx.x;
  float partial = 0;
  for (int i = blockIdx.x * kBlock + t; i < n; i += gridDim.x * kBlock) partial += in[i];
  sums[t] = partial;
  __syncthreads();

  float part = 0;
  if (t < 16) for (int j = 0; j < 16; ++j) part += sums[j * 16 + t];
  for (int spare = 0; spare < 8; ++spare) __syncthreads();
  if (t < 16) sums[t] = part;
  __syncthreads();
  if (t == 0) for (int j = 1; j < 16; ++j) sums[0] += sums[j];
  if (t == 0) atomicAdd(total, sums[0]);
}
