// expect: pass
// One warp scans runs of eight, and joins them by shuffles.
constexpr int kBlock = 256;
__device__ int block_scan(int value) {
  __shared__ int sums[kBlock];
  int t = threadIdx.x;
  sums[t] = value;
  __syncthreads();
  if (t < 32) {
    volatile int* run = sums + 8 * t;
    for (int j = 1; j < 8; ++j) run[j] = run[j] + run[j - 1];
    int own = run[7], total = own;
    for (int d = 1; d < 32; d *= 2) {
      int other = __shfl_up_sync(~0u, total, d);
      if (t >= d) total += other;
    }
    for (int j = 0; j < 8; ++j) run[j] = run[j] + total - own;
  }
  __syncthreads();
  value = sums[t];
  return value;
}

__global__ void scan_blocks(const int* in, int* out, int n) {
  int i = blockIdx.x * kBlock + threadIdx.x;
  int total = block_scan(i < n ? in[i] : 0);
  if (i < n) out[i] = total;
}
