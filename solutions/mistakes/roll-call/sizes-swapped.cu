// Draws: wrong-output "are swapped"
#include <cstdio>

__global__ void roll_call() {
  printf("block %u of %u: thread (%u, %u) of (%u, %u)\n", blockIdx.x, gridDim.x, threadIdx.x,
         threadIdx.y, blockDim.x, blockDim.y);
}

void launch_roll_call(int block_count, int width, int height) {
  dim3 block(width, height);
  roll_call<<<block, block_count>>>();
  cudaDeviceSynchronize();
}
