// expect: pass
// Two launches: the threads of each block share the totals before it.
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
__global__ void scan_blocks(const int* in, int* out, int* totals, int n) {
  int i = blockIdx.x * kBlock + threadIdx.x;
  int total = block_scan(i < n ? in[i] : 0);
  if (i < n) out[i] = total;
  if (threadIdx.x == kBlock - 1) totals[blockIdx.x] = total;
}
__global__ void add_offsets(int* out, const int* totals, int n) {
  __shared__ int offset;
  int part = 0;
  for (int b = threadIdx.x; b < blockIdx.x; b += kBlock) part += totals[b];
  part = block_scan(part);
  if (threadIdx.x == kBlock - 1) offset = part;
  __syncthreads();
  int i = blockIdx.x * kBlock + threadIdx.x;
  if (i < n) out[i] += offset;
}
void scan(const int* in, int* out, int* totals, int n) {
  if (n == 0) return;
  int blocks = (n + kBlock - 1) / kBlock;
  scan_blocks<<<blocks, kBlock>>>(in, out, totals, n);
  add_offsets<<<blocks, kBlock>>>(out, totals, n);
}
