// Draws: rule "no loop is needed"
__global__ void mirror(const float* in, float* out, int width, int height, int pitch) {
  int column = blockIdx.x * blockDim.x + threadIdx.x;
  int row = blockIdx.y * blockDim.y + threadIdx.y;
  if (column != 0 || row >= height) return;

  for (int x = 0; x < width; ++x) out[row * pitch + x] = in[row * pitch + width - 1 - x];
}
