// Running totals: give each element the sum of its block up to that element.

constexpr int kBlock = 256;  // The threads of a block.

// The sum of `value` over threads 0 to threadIdx.x. Every thread of the block must call it.
__device__ int block_scan(int value) {
  __shared__ int sums[kBlock];
  int t = threadIdx.x;
  for (int distance = 1; distance < kBlock; distance *= 2) {
    sums[t] = value;
    __syncthreads();
    if (t >= distance) value += sums[t - distance];
    // No thread may overwrite its place while another still has to read it.
    __syncthreads();
  }
  return value;
}

__global__ void scan_blocks(const int* in, int* out, int n) {
  int i = blockIdx.x * kBlock + threadIdx.x;
  // A thread past the end stays for the barriers, and brings a zero.
  int total = block_scan(i < n ? in[i] : 0);
  if (i < n) out[i] = total;
}
