// Leaves the edges of padded tiles unwritten and never uses them. Sums in double.
constexpr int kTile = 16;

__global__ void tiled_matmul(const float* a, const float* b, float* c, int m, int k, int n) {
  __shared__ float tile_a[kTile][kTile + 1];
  __shared__ float tile_b[kTile][kTile + 1];
  int tx = threadIdx.x;
  int ty = threadIdx.y;
  int column = blockIdx.x * kTile + tx;
  int row = blockIdx.y * kTile + ty;

  double sum = 0.0;
  for (int start = 0; start < k; start += kTile) {
    int a_column = start + tx;
    int b_row = start + ty;
    __syncthreads();
    if (row < m && a_column < k) tile_a[ty][tx] = a[row * k + a_column];
    if (b_row < k && column < n) tile_b[tx][ty] = b[b_row * n + column];
    __syncthreads();

    for (int j = 0; j < min(kTile, k - start); ++j) sum += tile_a[ty][j] * tile_b[tx][j];
  }

  if (row < m && column < n) c[row * n + column] = sum;
}
