// Reads the lane from its special register, and uses the built-in warpSize.
__global__ void find_warp(int* warp, int* lane, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;

  int warps_per_block = (blockDim.x + warpSize - 1) / warpSize;
  warp[i] = blockIdx.x * warps_per_block + threadIdx.x / warpSize;
  asm("mov.u32 %0, %%laneid;" : "=r"(lane[i]));
}
