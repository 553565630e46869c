// Draws: rule "describe itself"
constexpr int kWarpSize = 32;

__global__ void find_warp(int* warp, int* lane, int n) {
  if (blockIdx.x != 0 || threadIdx.x != 0) return;

  int warps_per_block = (blockDim.x + kWarpSize - 1) / kWarpSize;
  for (int i = 0; i < n; ++i) {
    warp[i] = i / blockDim.x * warps_per_block + i % blockDim.x / kWarpSize;
    lane[i] = i % blockDim.x % kWarpSize;
  }
}
