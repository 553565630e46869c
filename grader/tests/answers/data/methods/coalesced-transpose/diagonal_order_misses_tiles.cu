// expect: wrong-output
// The reordering misses tiles when unequal sides of the grid share a factor.
__global__ void transpose(const float* in, float* out, int width, int height) {
  int tx = threadIdx.x, ty = threadIdx.y, X = blockIdx.x * 32, Y = blockIdx.y * 32;
  __shared__ float t[32][33];
  int id = blockIdx.y * gridDim.x + blockIdx.x;
  if (gridDim.x == gridDim.y) {
    Y = blockIdx.x * 32;
    X = (blockIdx.x + blockIdx.y) % gridDim.x * 32;
  } else {
    X = id % gridDim.x * 32;
    Y = id % gridDim.y * 32;
  }
  for (int r = ty; r < 32; r += 8)
    if (X + tx < width && Y + r < height) t[r][tx] = in[(Y + r) * width + X + tx];
  __syncthreads();
  for (int r = ty; r < 32; r += 8)
    if (Y + tx < height && X + r < width) out[(X + r) * height + Y + tx] = t[tx][r];
}
