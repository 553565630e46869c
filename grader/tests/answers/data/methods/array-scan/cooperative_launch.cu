// expect: pass
// A cooperative launch, whose grid meets before one block scans the totals.
constexpr int kBlock = 256;  // The threads of a block.
__device__ int block_scan(int value) {
  __shared__ int sums[kBlock];
  int t = threadIdx.x;
  for (int distance = 1; distance < kBlock; distance *= 2) {
    sums[t] = value;
    __syncthreads();
    if (t >= distance) value += sums[t - distance];
    // No thread may overwrite its place while another still has to read it.
    __syncthreads();
  }
  return value;
}

#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
#include <cooperative_groups/scan.h>
namespace cg = cooperative_groups;
__global__ void k(const int* in, int* out, int* tot, int n) {
  __shared__ int o;
  int t = threadIdx.x, B = (n + 255) / 256;
  for (int b = blockIdx.x; b < B; b += gridDim.x) {
    int i = b * 256 + t, v = block_scan(i < n ? in[i] : 0);
    if (i < n) out[i] = v;
    if (t == 255) tot[b] = v;
  }
  cg::this_grid().sync();
  if (!blockIdx.x) {
    int c = 0;
    for (int b = 0; b < B; b += 256) {
      int v = block_scan(b + t < B ? tot[b + t] : 0) + c;
      if (b + t < B) tot[b + t] = v;
      if (t == 255) o = v;
      __syncthreads();
      c = o;
    }
  }
}

__global__ void add(int* out, const int* tot, int n) {
  int i = blockIdx.x * 256 + threadIdx.x;
  if (blockIdx.x && i < n) out[i] += tot[blockIdx.x - 1];
}

void scan(const int* in, int* out, int* totals, int n) {
  if (!n) return;
  int B = (n + 255) / 256, p, s;
  cudaOccupancyMaxActiveBlocksPerMultiprocessor(&p, k, 256, 0);
  cudaDeviceGetAttribute(&s, cudaDevAttrMultiProcessorCount, 0);
  void* a[] = {&in, &out, &totals, &n};
  cudaLaunchCooperativeKernel((void*)k, min(B, p * s), 256, a);
  add<<<B, 256>>>(out, totals, n);
}
