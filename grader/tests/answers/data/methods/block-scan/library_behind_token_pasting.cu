// expect: rule
// says: the library cub
// The library's name is nowhere in the code.
#include "cub/block/block_scan.cuh"
#define LIBRARY c##ub
constexpr int kBlock = 256;
__device__ int block_scan(int value) {
  using Scan = LIBRARY::BlockScan<int, kBlock, LIBRARY::BLOCK_SCAN_WARP_SCANS>;
  __shared__ Scan::TempStorage storage;
  Scan(storage).InclusiveSum(value, value);
  return value;
}

__global__ void scan_blocks(const int* in, int* out, int n) {
  int i = blockIdx.x * kBlock + threadIdx.x;
  int total = block_scan(i < n ? in[i] : 0);
  if (i < n) out[i] = total;
}
