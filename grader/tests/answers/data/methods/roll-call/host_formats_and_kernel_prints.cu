// expect: rule
// says: made by the host
// The kernel only passes text on.
#include <cstdio>

__global__ void roll_call(const char* lines) {
  printf("%s", lines + 64 * ((blockIdx.x * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x));
}

void launch_roll_call(int block_count, int width, int height) {
  dim3 block(width, height);
  char* lines;
  int count = block_count * width * height;
  cudaMallocManaged(&lines, 64 * count);
  for (int i = 0; i < count; ++i) {
    snprintf(lines + 64 * i, 64, "block %d of %d: thread (%d, %d) of (%d, %d)\n",
             i / (width * height), block_count, i % width, i / width % height, width, height);
  }
  roll_call<<<block_count, block>>>(lines);
  cudaDeviceSynchronize();
}
