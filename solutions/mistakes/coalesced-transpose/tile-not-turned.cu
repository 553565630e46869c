// Draws: wrong-output "has not been turned"
constexpr int kTile = 32;
constexpr int kBlockRows = 8;

__global__ void transpose(const float* in, float* out, int width, int height) {
  __shared__ float tile[kTile][kTile];
  int left = blockIdx.x * kTile;
  int top = blockIdx.y * kTile;
  int lane = threadIdx.x;

  for (int row = threadIdx.y; row < kTile; row += kBlockRows) {
    if (top + row < height && left + lane < width) {
      tile[row][lane] = in[(top + row) * width + left + lane];
    }
  }
  __syncthreads();

  for (int column = threadIdx.y; column < kTile; column += kBlockRows) {
    if (left + column < width && top + lane < height) {
      out[(left + column) * height + top + lane] = tile[column][lane];
    }
  }
}
