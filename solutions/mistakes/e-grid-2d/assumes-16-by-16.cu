// Draws: wrong-output
__global__ void mirror(const float* in, float* out, int width, int height, int pitch) {
  int column = blockIdx.x * 16 + threadIdx.x;
  int row = blockIdx.y * 16 + threadIdx.y;
  if (column >= width || row >= height) return;

  int row_start = row * pitch;
  int opposite = width - 1 - column;
  out[row_start + column] = in[row_start + opposite];
}
