// Draws: rule "Keep the exchange"
constexpr int kHalf = 64;

__global__ void sums_and_gaps(const float* a, const float* b, float* sums, float* gaps, int n) {
  int t = threadIdx.x % kHalf;
  int i = blockIdx.x * kHalf + t;
  bool first_half = threadIdx.x < kHalf;

  if (first_half) {
    if (i < n) sums[i] = a[i] + b[i];
  } else {
    if (i < n) gaps[i] = a[i] - b[i];
  }
}
