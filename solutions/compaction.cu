// Keep only some: pack the positive elements of an array together, with no gaps.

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

__global__ void keep_positive(const int* in, int* out, int* count, int n) {
  __shared__ int start;  // Where this block's part of out begins.
  int i = blockIdx.x * kBlock + threadIdx.x;
  int value = i < n ? in[i] : 0;
  bool keep = value > 0;
  int kept_so_far = block_scan(keep ? 1 : 0);

  // The last thread has counted the whole block.
  if (threadIdx.x == kBlock - 1) start = atomicAdd(count, kept_so_far);
  __syncthreads();

  if (keep) out[start + kept_so_far - 1] = value;
}
