// expect: rule
// says: needs no loop
// A loop in which no warp diverges.
#include <cstdio>

__global__ void roll_call() {
  for (unsigned b = 0; blockIdx.x == 0 && b < gridDim.x; ++b)
  printf("block %u of %u: thread (%u, %u) of (%u, %u)\n", b, gridDim.x, threadIdx.x,
         threadIdx.y, blockDim.x, blockDim.y);
}

void launch_roll_call(int block_count, int width, int height) {
  dim3 block(width, height);
  roll_call<<<block_count, block>>>();
  cudaDeviceSynchronize();
}
