// Draws: wrong-output "warp[" "global index / 32"
constexpr int kWarpSize = 32;

__global__ void find_warp(int* warp, int* lane, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;

  warp[i] = i / kWarpSize;
  lane[i] = threadIdx.x % kWarpSize;
}
