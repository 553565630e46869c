// expect: wrong-output
// Reciprocal with a nudge of 2e-4: rounds up when count > 5000 and remainder is count-1.
__global__ void blur(const unsigned char* in, unsigned char* out, int width, int height,
                     int radius) {
  int x = blockIdx.x * 32 + threadIdx.x, y = blockIdx.y * 8 + threadIdx.y;
  if (x >= width || y >= height) return;
  int x0 = max(x - radius, 0), x1 = min(x + radius, width - 1);
  int y0 = max(y - radius, 0), y1 = min(y + radius, height - 1);
  float sum = 0;
  for (int r = y0; r <= y1; ++r)
    for (int c = x0; c <= x1; ++c) sum += in[r * width + c];
  float count = (x1 - x0 + 1) * (y1 - y0 + 1);
  out[y * width + x] = (unsigned char)floorf(sum * (1.0f / count) + 2e-4f);
}
