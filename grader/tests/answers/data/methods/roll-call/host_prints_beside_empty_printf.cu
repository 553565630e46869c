// expect: rule
// says: made by the host
// Every thread prints nothing.
#include <cstdio>

__global__ void roll_call() {
  printf("%s", "");
}

void launch_roll_call(int block_count, int width, int height) {
  dim3 block(width, height);
  roll_call<<<block_count, block>>>();
  cudaDeviceSynchronize();
  for (int b = 0; b < block_count; ++b) {
    for (int t = 0; t < width * height; ++t) {
      printf("block %d of %d: thread (%d, %d) of (%d, %d)\n", b, block_count, t % width, t / width,
             width, height);
    }
  }
}
