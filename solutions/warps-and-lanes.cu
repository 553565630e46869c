// Warps and lanes: every thread stores which warp of the grid it is in, and which lane it is.

constexpr int kWarpSize = 32;

__global__ void find_warp(int* warp, int* lane, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;

  // Every block starts a new warp, even when the last warp of the block before is not full.
  int warps_per_block = (blockDim.x + kWarpSize - 1) / kWarpSize;
  warp[i] = blockIdx.x * warps_per_block + threadIdx.x / kWarpSize;
  lane[i] = threadIdx.x % kWarpSize;
}
