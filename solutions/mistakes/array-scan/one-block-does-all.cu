// Draws: rule "more blocks"
constexpr int kBlock = 256;

__device__ int block_scan(int value) {
  __shared__ int sums[kBlock];
  int t = threadIdx.x;
  for (int distance = 1; distance < kBlock; distance *= 2) {
    sums[t] = value;
    __syncthreads();
    if (t >= distance) value += sums[t - distance];
    __syncthreads();
  }
  return value;
}

__global__ void scan_totals(int* totals, int count) {
  __shared__ int carry;
  if (threadIdx.x == 0) carry = 0;
  for (int start = 0; start < count; start += kBlock) {
    int i = start + threadIdx.x;
    int total = block_scan(i < count ? totals[i] : 0);
    total += carry;
    if (i < count) totals[i] = total;
    __syncthreads();
    if (threadIdx.x == kBlock - 1) carry = total;
  }
}

void scan(const int* in, int* out, int* totals, int n) {
  if (n == 0) return;
  cudaMemcpy(out, in, n * sizeof(int), cudaMemcpyDeviceToDevice);
  scan_totals<<<1, kBlock>>>(out, n);
}
