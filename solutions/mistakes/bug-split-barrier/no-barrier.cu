// Draws: race "from_" "Keep one barrier"
constexpr int kHalf = 64;

__global__ void sums_and_gaps(const float* a, const float* b, float* sums, float* gaps, int n) {
  __shared__ float from_a[kHalf];
  __shared__ float from_b[kHalf];
  int t = threadIdx.x % kHalf;
  int i = blockIdx.x * kHalf + t;
  bool first_half = threadIdx.x < kHalf;

  if (first_half) {
    if (i < n) from_a[t] = a[i];
  } else {
    if (i < n) from_b[t] = b[i];
  }

  if (first_half) {
    if (i < n) sums[i] = from_a[t] + from_b[t];
  } else {
    if (i < n) gaps[i] = from_a[t] - from_b[t];
  }
}
