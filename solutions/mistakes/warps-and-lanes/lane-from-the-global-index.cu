// Draws: wrong-output "lane[" "global index % 32"
constexpr int kWarpSize = 32;

__global__ void find_warp(int* warp, int* lane, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;

  int warps_per_block = (blockDim.x + kWarpSize - 1) / kWarpSize;
  warp[i] = blockIdx.x * warps_per_block + threadIdx.x / kWarpSize;
  lane[i] = i % kWarpSize;
}
