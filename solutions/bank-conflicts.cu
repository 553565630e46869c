// Bank conflicts: transpose a matrix through a tile whose columns cross all 32 banks.

constexpr int kTile = 32;      // A block moves a tile of 32 x 32 elements,
constexpr int kBlockRows = 8;  // with 32 x 8 threads.

__global__ void transpose(const float* in, float* out, int width, int height) {
  // The unused last column puts each row one bank further on, so a column crosses all 32 banks.
  __shared__ float tile[kTile][kTile + 1];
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

  // A column of the tile becomes part of a row of out.
  for (int step = 0; step < kTile; step += kBlockRows) {
    int column = threadIdx.y + step;
    if (left + column < width && top + lane < height) {
      out[(left + column) * height + top + lane] = tile[lane][column];
    }
  }
}
