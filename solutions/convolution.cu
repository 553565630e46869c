// A filter with a halo: apply 5 x 5 weights from constant memory to a tile in shared memory.

constexpr int kRadius = 2;
constexpr int kFilter = 2 * kRadius + 1;
constexpr int kBlock = 16;  // A block has 16 x 16 threads.
constexpr int kTile = kBlock + 2 * kRadius;

__constant__ float weights[kFilter][kFilter];

// The pixel in column x and row y, or 0 outside the image.
__device__ float pixel_or_zero(const float* image, int width, int height, int x, int y) {
  bool inside = x >= 0 && x < width && y >= 0 && y < height;
  return inside ? image[y * width + x] : 0.0f;
}

__global__ void convolve(const float* in, float* out, int width, int height) {
  __shared__ float tile[kTile][kTile];
  int left = blockIdx.x * kBlock;
  int top = blockIdx.y * kBlock;

  // The tile has more places than the block has threads, so some threads fill several.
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
      sum += weights[row][column] * tile[threadIdx.y + row][threadIdx.x + column];
    }
  }
  out[y * width + x] = sum;
}
