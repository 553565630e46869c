// Draws: wrong-output "lack their last"
constexpr int kTile = 16;

__global__ void tiled_matmul(const float* a, const float* b, float* c, int m, int k, int n) {
  __shared__ float tile_a[kTile][kTile];
  __shared__ float tile_b[kTile][kTile];
  int tx = threadIdx.x;
  int ty = threadIdx.y;
  int column = blockIdx.x * kTile + tx;
  int row = blockIdx.y * kTile + ty;

  float sum = 0.0f;
  for (int start = 0; start + kTile <= k; start += kTile) {
    int a_column = start + tx;
    int b_row = start + ty;
    tile_a[ty][tx] = (row < m && a_column < k) ? a[row * k + a_column] : 0.0f;
    tile_b[ty][tx] = (b_row < k && column < n) ? b[b_row * n + column] : 0.0f;
    __syncthreads();

    for (int j = 0; j < kTile; ++j) sum += tile_a[ty][j] * tile_b[j][tx];
    __syncthreads();
  }

  if (row < m && column < n) c[row * n + column] = sum;
}
