// expect: wrong-output
// says: one more step
// Stops at the distance 64.
constexpr int kBlock = 256;
__device__ int block_scan(int value) {
  __shared__ int sums[kBlock];
  int t = threadIdx.x;
  for (int distance = 1; distance < kBlock / 2; distance *= 2) {
    sums[t] = value;
    __syncthreads();
    if (t >= distance) value += sums[t - distance];
    __syncthreads();
  }
  return value;
}

__global__ void scan_blocks(const int* in, int* out, int n) {
  int i = blockIdx.x * kBlock + threadIdx.x;
  int total = block_scan(i < n ? in[i] : 0);
  if (i < n) out[i] = total;
}
