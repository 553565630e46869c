// A filter with a halo: apply 5 x 5 weights from constant memory to a tile in shared memory.
//
// Read the lesson:  ./grade lesson convolution
// Check your work:  ./grade check convolution

constexpr int kRadius = 2;
constexpr int kFilter = 2 * kRadius + 1;

__constant__ float weights[kFilter][kFilter];

// The pixel in column x and row y, or 0 outside the image.
__device__ float pixel_or_zero(const float* image, int width, int height, int x, int y) {
  bool inside = x >= 0 && x < width && y >= 0 && y < height;
  return inside ? image[y * width + x] : 0.0f;
}

// A block has 16 x 16 threads, one for each pixel of its tile.
__global__ void convolve(const float* in, float* out, int width, int height) {
  // TODO: load the tile and its halo into shared memory. Then weigh this thread's window.
}
