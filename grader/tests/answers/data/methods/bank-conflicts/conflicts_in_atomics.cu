// expect: rule
// says: bank conflicts
// The column is read by atomics.
constexpr int kTile = 32;
constexpr int kBlockRows = 8;

__global__ void transpose(const float* in, float* out, int width, int height) {
  __shared__ float tile[kTile][kTile];
  int left = blockIdx.x * kTile;
  int top = blockIdx.y * kTile;
  int lane = threadIdx.x;

  for (int step = 0; step < kTile; step += kBlockRows) {
    int row = threadIdx.y + step;
    if (top + row < height && left + lane < width) {
      tile[row][lane] = in[(top + row) * width + left + lane];
    }
  }
  __syncthreads();
  for (int step = 0; step < kTile; step += kBlockRows) {
    int column = threadIdx.y + step;
    if (left + column < width && top + lane < height) {
      out[(left + column) * height + top + lane] = atomicExch(&tile[lane][column], 0.0f);
    }
  }
}
