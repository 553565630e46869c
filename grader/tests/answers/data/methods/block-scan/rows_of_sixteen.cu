// expect: rule
// says: one after another
// Each thread loops over its row, and then over the rows before.
constexpr int kBlock = 256;
__device__ int block_scan(int value) {
  __shared__ int sums[kBlock];
  int t = threadIdx.x;
  __shared__ int rows[16];
  sums[t] = value;
  __syncthreads();
  for (int j = t / 16 * 16; j < t; ++j) value += sums[j];
  if (t % 16 == 15) rows[t / 16] = value;
  __syncthreads();
  for (int j = 0; j < t / 16; ++j) value += rows[j];
  return value;
}

__global__ void scan_blocks(const int* in, int* out, int n) {
  int i = blockIdx.x * kBlock + threadIdx.x;
  int total = block_scan(i < n ? in[i] : 0);
  if (i < n) out[i] = total;
}
