// Only the block's own pixels are shared. The halo is left to the cache.
constexpr int kRadius = 2;
constexpr int kFilter = 2 * kRadius + 1;
constexpr int kBlock = 16;

__constant__ float weights[kFilter][kFilter];

__device__ float pixel_or_zero(const float* image, int width, int height, int x, int y) {
  bool inside = x >= 0 && x < width && y >= 0 && y < height;
  return inside ? image[y * width + x] : 0.0f;
}

__global__ void convolve(const float* in, float* out, int width, int height) {
  __shared__ float tile[kBlock][kBlock];
  int left = blockIdx.x * kBlock;
  int top = blockIdx.y * kBlock;

  tile[threadIdx.y][threadIdx.x] =
      pixel_or_zero(in, width, height, left + threadIdx.x, top + threadIdx.y);
  __syncthreads();

  int x = left + threadIdx.x;
  int y = top + threadIdx.y;
  if (x >= width || y >= height) return;

  float sum = 0;
  for (int row = 0; row < kFilter; ++row) {
    for (int column = 0; column < kFilter; ++column) {
      int r = y - top + row - kRadius, c = x - left + column - kRadius;
      bool in_tile = r >= 0 && r < kBlock && c >= 0 && c < kBlock;
      sum += weights[row][column] *
             (in_tile ? tile[r][c] : pixel_or_zero(in, width, height, left + c, top + r));
    }
  }
  out[y * width + x] = sum;
}
