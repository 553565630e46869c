// A coalesced transpose: turn rows into columns, but read and write along rows.

constexpr int kTile = 32;      // A block moves a tile of 32 x 32 elements,
constexpr int kBlockRows = 8;  // with 32 x 8 threads.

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

  // A column of the tile becomes part of a row of out, so the lanes still write side by side.
  for (int column = threadIdx.y; column < kTile; column += kBlockRows) {
    if (left + column < width && top + lane < height) {
      out[(left + column) * height + top + lane] = tile[lane][column];
    }
  }
}
