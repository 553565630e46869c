// expect: pass
// The totals are few, so the host may scan them.
#include <vector>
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
  int i = blockIdx.x * kBlock + threadIdx.x;
  if (blockIdx.x > 0 && i < n) out[i] += totals[blockIdx.x - 1];
}
void scan(const int* in, int* out, int* totals, int n) {
  if (n == 0) return;
  int blocks = (n + kBlock - 1) / kBlock;
  scan_blocks<<<blocks, kBlock>>>(in, out, totals, n);
  std::vector<int> sums(blocks);
  cudaMemcpy(sums.data(), totals, blocks * sizeof(int), cudaMemcpyDeviceToHost);
  for (int i = 1; i < blocks; ++i) sums[i] += sums[i - 1];
  cudaMemcpy(totals, sums.data(), blocks * sizeof(int), cudaMemcpyHostToDevice);
  add_offsets<<<blocks, kBlock>>>(out, totals, n);
}
