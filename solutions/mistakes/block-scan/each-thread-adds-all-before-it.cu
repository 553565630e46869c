// Draws: rule "one by one"
constexpr int kBlock = 256;

__device__ int block_scan(int value) {
  __shared__ int sums[kBlock];
  int t = threadIdx.x;
  sums[t] = value;
  __syncthreads();
  for (int other = 0; other < t; ++other) value += sums[other];
  return value;
}

__global__ void scan_blocks(const int* in, int* out, int n) {
  int i = blockIdx.x * kBlock + threadIdx.x;
  int total = block_scan(i < n ? in[i] : 0);
  if (i < n) out[i] = total;
}
