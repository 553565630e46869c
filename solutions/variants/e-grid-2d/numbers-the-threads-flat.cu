// Numbers all threads in one line, and finds the pixel by division.
__global__ void mirror(const float* in, float* out, int width, int height, int pitch) {
  int block = blockIdx.y * gridDim.x + blockIdx.x;
  int i = (block * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
  if (i >= width * height) return;
  int row = i / width;
  int column = i % width;

  int row_start = row * pitch;
  int opposite = width - 1 - column;
  out[row_start + column] = in[row_start + opposite];
}
