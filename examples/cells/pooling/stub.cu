#include "pooling.cuh"

__global__ void pool(const float* x, float* y, int planes, int height, int width) {
  // TODO
}
