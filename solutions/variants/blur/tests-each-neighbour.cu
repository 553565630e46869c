// Walks the whole window, and counts the pixels that exist.
__global__ void blur(const unsigned char* in, unsigned char* out, int width, int height,
                     int radius) {
  int x = blockIdx.x * blockDim.x + threadIdx.x;
  int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x >= width || y >= height) return;

  int sum = 0, count = 0;
  for (int row = y - radius; row <= y + radius; ++row) {
    for (int column = x - radius; column <= x + radius; ++column) {
      if (row < 0 || row >= height || column < 0 || column >= width) continue;
      sum += in[row * width + column];
      ++count;
    }
  }
  out[y * width + x] = sum / count;
}
