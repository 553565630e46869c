// Draws: rule "its own line"
#include <cstdio>

__global__ void roll_call() {
  if (threadIdx.x != 0 || threadIdx.y != 0) return;
  for (unsigned t = 0; t < blockDim.x * blockDim.y; ++t) {
    printf("block %u of %u: thread (%u, %u) of (%u, %u)\n", blockIdx.x, gridDim.x, t % blockDim.x,
           t / blockDim.x, blockDim.x, blockDim.y);
  }
}

void launch_roll_call(int block_count, int width, int height) {
  dim3 block(width, height);
  roll_call<<<block_count, block>>>();
  cudaDeviceSynchronize();
}
