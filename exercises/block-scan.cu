// Running totals: give each element the sum of its block up to that element.
//
// Read the lesson:  ./grade lesson block-scan
// Check your work:  ./grade check block-scan

constexpr int kBlock = 256;  // The threads of a block.

// The sum of `value` over threads 0 to threadIdx.x. Every thread of the block must call it.
__device__ int block_scan(int value) {
  // TODO: add the values of all earlier threads, in steps of doubling distance.
  return 0;
}

__global__ void scan_blocks(const int* in, int* out, int n) {
  int i = blockIdx.x * kBlock + threadIdx.x;
  // A thread past the end stays for the barriers, and brings a zero.
  int total = block_scan(i < n ? in[i] : 0);
  if (i < n) out[i] = total;
}
