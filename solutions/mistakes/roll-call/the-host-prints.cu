// Draws: rule "its own line"
#include <cstdio>

__global__ void roll_call() {}

void launch_roll_call(int block_count, int width, int height) {
  roll_call<<<block_count, dim3(width, height)>>>();
  for (int i = 0; i < block_count * width * height; ++i) {
    printf("block %d of %d: thread (%d, %d) of (%d, %d)\n", i / (width * height), block_count,
           i % width, i / width % height, width, height);
  }
}
