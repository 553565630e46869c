// Passes the sizes in, and fills a dim3 side by side.
#include <cstdio>

__global__ void answer(int block_count, dim3 size) {
  int block = blockIdx.x, x = threadIdx.x, y = threadIdx.y;
  printf("block %d of %d: thread (%d, %d) of (%u, %u)\n", block, block_count, x, y, size.x, size.y);
}

void launch_roll_call(int block_count, int width, int height) {
  dim3 size;
  size.x = width;
  size.y = height;
  answer<<<dim3(block_count, 1, 1), size>>>(block_count, size);
  cudaStreamSynchronize(0);
}
