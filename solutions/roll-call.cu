// Roll call: every thread prints who it is.

#include <cstdio>

__global__ void roll_call() {
  // One printf for the whole line, so that no other thread's text can land in the middle of it.
  printf("block %u of %u: thread (%u, %u) of (%u, %u)\n", blockIdx.x, gridDim.x, threadIdx.x,
         threadIdx.y, blockDim.x, blockDim.y);
}

void launch_roll_call(int block_count, int width, int height) {
  dim3 block(width, height);
  roll_call<<<block_count, block>>>();
  cudaDeviceSynchronize();  // Optional here, but a program of your own must wait for its lines.
}
