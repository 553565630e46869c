// Find the bug: sums = a + b and gaps = a - b.
//
// A block of 128 threads covers 64 elements. Its first half loads a and writes sums. Its second
// half loads b and writes gaps.
//
// Read the lesson:  ./grade lesson bug-split-barrier
// Check your work:  ./grade check bug-split-barrier

constexpr int kHalf = 64;

// TODO: this kernel often gives the right output on a GPU, and is wrong. Mend it.
__global__ void sums_and_gaps(const float* a, const float* b, float* sums, float* gaps, int n) {
  __shared__ float from_a[kHalf];
  __shared__ float from_b[kHalf];
  int t = threadIdx.x % kHalf;
  int i = blockIdx.x * kHalf + t;

  if (threadIdx.x < kHalf) {
    if (i < n) from_a[t] = a[i];
    __syncthreads();
    if (i < n) sums[i] = from_a[t] + from_b[t];
  } else {
    if (i < n) from_b[t] = b[i];
    __syncthreads();
    if (i < n) gaps[i] = from_a[t] - from_b[t];
  }
}
