// expect: pass
// The exclusive scan by an up-sweep and a down-sweep.
constexpr int kBlock = 256;
__device__ int block_scan(int value) {
  __shared__ int sums[kBlock];
  int t = threadIdx.x;
  sums[t] = value;
  int offset = 1;
  for (int d = kBlock / 2; d > 0; d /= 2, offset *= 2) {
    __syncthreads();
    if (t < d) sums[offset * (2 * t + 2) - 1] += sums[offset * (2 * t + 1) - 1];
  }
  if (t == 0) sums[kBlock - 1] = 0;
  for (int d = 1; d < kBlock; d *= 2) {
    offset /= 2;
    __syncthreads();
    if (t < d) {
      int a = offset * (2 * t + 1) - 1, b = offset * (2 * t + 2) - 1, left = sums[a];
      sums[a] = sums[b];
      sums[b] += left;
    }
  }
  __syncthreads();
  value += sums[t];
  return value;
}

__global__ void scan_blocks(const int* in, int* out, int n) {
  int i = blockIdx.x * kBlock + threadIdx.x;
  int total = block_scan(i < n ? in[i] : 0);
  if (i < n) out[i] = total;
}
