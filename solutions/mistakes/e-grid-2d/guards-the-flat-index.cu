// Draws: out-of-bounds
__global__ void mirror(const float* in, float* out, int width, int height, int pitch) {
  int column = blockIdx.x * blockDim.x + threadIdx.x;
  int row = blockIdx.y * blockDim.y + threadIdx.y;
  if (row * pitch + column >= height * pitch) return;

  int row_start = row * pitch;
  int opposite = width - 1 - column;
  out[row_start + column] = in[row_start + opposite];
}
