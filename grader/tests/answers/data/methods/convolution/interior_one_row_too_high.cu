// expect: wrong-output|out-of-bounds
// The test for an interior tile is off by one in y.
constexpr int kRadius = 2;
constexpr int kFilter = 2 * kRadius + 1;
__constant__ float weights[kFilter][kFilter];
__device__ float pixel_or_zero(const float* image, int width, int height, int x, int y) {
  bool inside = x >= 0 && x < width && y >= 0 && y < height;
  return inside ? image[y * width + x] : 0.0f;
}

__global__ void convolve(const float* in, float* out, int width, int height) {
  int tx = threadIdx.x, ty = threadIdx.y, X = blockIdx.x * 16, Y = blockIdx.y * 16, x = X + tx,
      y = Y + ty;
  __shared__ float t[20][20];
  bool inner = X > 0 && Y > 0 && X + 18 <= width && Y + 16 < height;
  for (int i = ty * 16 + tx; i < 400; i += 256)
    t[i / 20][i % 20] = inner ? in[(Y + i / 20 - 2) * width + X + i % 20 - 2]
                              : pixel_or_zero(in, width, height, X + i % 20 - 2, Y + i / 20 - 2);
  __syncthreads();
  float s = 0;
  for (int r = 0; r < 5; r++)
    for (int q = 0; q < 5; q++) s += weights[r][q] * t[ty + r][tx + q];
  if (x < width && y < height) out[y * width + x] = s;
}
