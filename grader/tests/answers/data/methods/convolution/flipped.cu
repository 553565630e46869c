// expect: wrong-output
// says: when flipped
// The mathematician's convolution.
constexpr int kRadius = 2;
constexpr int kFilter = 2 * kRadius + 1;
constexpr int kBlock = 16;
constexpr int kTile = kBlock + 2 * kRadius;

__constant__ float weights[kFilter][kFilter];
__device__ float pixel_or_zero(const float* image, int width, int height, int x, int y) {
  bool inside = x >= 0 && x < width && y >= 0 && y < height;
  return inside ? image[y * width + x] : 0.0f;
}

__global__ void convolve(const float* in, float* out, int width, int height) {
  __shared__ float tile[kTile][kTile];
  int left = blockIdx.x * kBlock;
  int top = blockIdx.y * kBlock;
  for (int row = threadIdx.y; row < kTile; row += kBlock) {
    for (int column = threadIdx.x; column < kTile; column += kBlock) {
      tile[row][column] =
          pixel_or_zero(in, width, height, left - kRadius + column, top - kRadius + row);
    }
  }
  __syncthreads();

  int x = left + threadIdx.x;
  int y = top + threadIdx.y;
  if (x >= width || y >= height) return;

  float sum = 0;
  for (int row = 0; row < kFilter; ++row) {
    for (int column = 0; column < kFilter; ++column) {
      sum += weights[4 - row][4 - column] * tile[threadIdx.y + row][threadIdx.x + column];
    }
  }
  out[y * width + x] = sum;
}
