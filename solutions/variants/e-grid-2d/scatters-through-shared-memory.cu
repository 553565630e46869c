// Reads its own pixel into a tile, and writes a neighbour's to the opposite side.
__global__ void __launch_bounds__(256) mirror(const float* __restrict__ in, float* __restrict__ out,
                                              int width, int height, int pitch) {
  __shared__ float tile[16][32];
  int left = blockIdx.x * blockDim.x;
  size_t row = blockIdx.y * blockDim.y + threadIdx.y;
  if (row < height && left + threadIdx.x < width) {
    tile[threadIdx.y][threadIdx.x] = in[row * pitch + left + threadIdx.x];
  }
  __syncthreads();
  int other = blockDim.x - 1 - threadIdx.x;
  if (row < height && left + other < width) {
    out[row * pitch + (width - 1 - left - other)] = tile[threadIdx.y][other];
  }
}
