// Keep only some: pack the positive elements of an array together, with no gaps.
//
// The grader launches at least n threads. *count starts at zero. Any order will do.
//
// Read the lesson:  ./grade lesson compaction
// Check your work:  ./grade check compaction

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
  // TODO: scan the flags, reserve room for the block, and store this thread's element if kept.
}
