// Draws: rule "no loop is needed"
__global__ void mirror(const float* in, float* out, int width, int height, int pitch) {
  if (blockIdx.x + blockIdx.y + threadIdx.x + threadIdx.y != 0) return;
  for (int y = 0; y < height; ++y) {
    for (int x = 0; x < width; ++x) out[y * pitch + x] = in[y * pitch + width - 1 - x];
  }
}
