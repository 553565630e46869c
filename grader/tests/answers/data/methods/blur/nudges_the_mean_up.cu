// expect: wrong-output
// Adds 0.001 before rounding down, which is too much for windows of over 1000 pixels.
__global__ void blur(const unsigned char* in, unsigned char* out, int width, int height,
                     int radius) {
  int X = blockIdx.x * 32, Y = blockIdx.y * 8, x = X + threadIdx.x, y = Y + threadIdx.y;
  if (x >= width || y >= height) return;
  int s = 0, k = 0;
  for (int r = max(0, y - radius); r <= min(height - 1, y + radius); r++)
    for (int q = max(0, x - radius); q <= min(width - 1, x + radius); q++) {
      s += in[r * width + q];
      k++;
    }
  out[y * width + x] = (int)((float)s / k + 0.001f);
}
