// Scan a whole array: join the scans of many blocks, with one launch after another.
//
// Read the lesson:  ./grade lesson array-scan
// Check your work:  ./grade check array-scan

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

// The grader calls this function. The arrays are in the GPU's memory.
// `totals` is yours to use. It has one int for each block of kBlock elements.
void scan(const int* in, int* out, int* totals, int n) {
  // TODO: write your kernels above this function, and launch them here.
}
