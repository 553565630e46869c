// A sum by shuffles: add all of `in` to *total, which starts at zero.
//
// Read the lesson:  ./grade lesson shuffle-reduction
// Check your work:  ./grade check shuffle-reduction
// Time it on a GPU: ./grade bench shuffle-reduction

// Lane 0 gets the sum of `value` over the warp. All 32 lanes must call it.
__device__ float warp_sum(float value) {
  // TODO: add the other lanes' values, with shuffles.
  return value;
}

// A block has 256 threads, which is 8 warps.
__global__ void sum(const float* in, float* total, int n) {
  // TODO: sum this thread's elements, then its warp, then its block. Add that to *total.
}
