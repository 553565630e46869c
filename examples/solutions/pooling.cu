#include "pooling.cuh"

__global__ void pool(const float* x, float* y, int planes, int height, int width) {
  const int i = thread_index();
  if (i >= planes * height * width / 4) return;
  const float* square = x + i / (width / 2) * 2 * width + i % (width / 2) * 2;
  y[i] = fmaxf(fmaxf(square[0], square[1]), fmaxf(square[width], square[width + 1]));
}
