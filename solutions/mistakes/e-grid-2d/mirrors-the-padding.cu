// Draws: wrong-output "padding is mirrored"
__global__ void mirror(const float* in, float* out, int width, int height, int pitch) {
  int column = blockIdx.x * blockDim.x + threadIdx.x;
  int row = blockIdx.y * blockDim.y + threadIdx.y;
  if (column >= width || row >= height) return;

  int row_start = row * pitch;
  int opposite = pitch - 1 - column;
  out[row_start + column] = in[row_start + opposite];
}
