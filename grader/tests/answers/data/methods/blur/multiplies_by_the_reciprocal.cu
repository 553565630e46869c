// expect: wrong-output
// A reciprocal that is a hair too small rounds a whole mean down.
__global__ void blur(const unsigned char* in, unsigned char* out, int width, int height,
                     int radius) {
  int x = blockIdx.x * blockDim.x + threadIdx.x;
  int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x >= width || y >= height) return;
  int left = max(x - radius, 0);
  int right = min(x + radius, width - 1);
  int top = max(y - radius, 0);
  int bottom = min(y + radius, height - 1);
  int sum = 0;
  for (int row = top; row <= bottom; ++row) {
    for (int column = left; column <= right; ++column) sum += in[row * width + column];
  }
  int count = (right - left + 1) * (bottom - top + 1);
  out[y * width + x] = sum * (1.0f / count);
}
