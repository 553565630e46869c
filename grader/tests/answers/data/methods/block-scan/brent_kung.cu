// expect: pass
// A tree up, and a tree down.
constexpr int kBlock = 256;
__device__ int block_scan(int value) {
  __shared__ int sums[kBlock];
  int t = threadIdx.x;
  sums[t] = value;
  for (int stride = 1; stride < kBlock; stride *= 2) {
    __syncthreads();
    int i = (t + 1) * 2 * stride - 1;
    if (i < kBlock) sums[i] += sums[i - stride];
  }
  for (int stride = kBlock / 4; stride > 0; stride /= 2) {
    __syncthreads();
    int i = (t + 1) * 2 * stride - 1;
    if (i + stride < kBlock) sums[i + stride] += sums[i];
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
