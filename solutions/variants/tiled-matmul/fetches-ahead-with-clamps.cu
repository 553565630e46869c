// Fetches the next tile into registers while it multiplies, and clamps indices to the matrix.
template <int Tile = 16>
__global__ void __launch_bounds__(Tile* Tile)
    tiled_matmul(const float* __restrict__ a, const float* __restrict__ b, float* __restrict__ c,
                 int m, int k, int n) {
  __shared__ float tile_a[Tile][Tile], tile_b[Tile][Tile];
  int tx = threadIdx.x, ty = threadIdx.y;
  int column = blockIdx.x * Tile + tx, row = blockIdx.y * Tile + ty;
  auto fetch = [&](int start) {
    if (k == 0) return make_float2(0.0f, 0.0f);
    return make_float2(a[min(row, m - 1) * k + min(start + tx, k - 1)],
                       b[min(start + ty, k - 1) * n + min(column, n - 1)]);
  };
  float sum = 0.0f;
  float2 next = fetch(0);
  for (int start = 0; start < k; start += Tile) {
    tile_a[ty][tx] = start + tx < k ? next.x : 0.0f;
    tile_b[ty][tx] = next.y;
    __syncthreads();
    next = fetch(start + Tile);
    for (int j = 0; j < Tile; ++j) sum = fmaf(tile_a[ty][j], tile_b[j][tx], sum);
    __syncthreads();
  }
  if (row < m && column < n) c[row * n + column] = sum;
}
