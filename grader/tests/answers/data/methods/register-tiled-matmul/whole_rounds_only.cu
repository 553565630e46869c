// expect: wrong-output
// says: lack their last
// Drops the short last round.
constexpr int kSide = 16;
constexpr int kPatch = 8;
constexpr int kTile = kSide * kPatch;
constexpr int kDepth = 32;
template <int kRows, int kColumns>
__device__ void load_tile(float (&tile)[kRows][kColumns], const float* matrix, int rows,
                          int columns, int top, int left) {
  int thread = threadIdx.y * kSide + threadIdx.x;
  int column = thread % kColumns;
#pragma unroll
  for (int step = 0; step < kRows; step += kSide * kSide / kColumns) {
    int row = step + thread / kColumns;
    bool inside = top + row < rows && left + column < columns;
    tile[row][column] = inside ? matrix[(top + row) * columns + left + column] : 0.0f;
  }
}
__device__ int place(int thread, int i) { return i / 4 * (kTile / 2) + thread * 4 + i % 4; }
__global__ void __launch_bounds__(256, 2)
    register_tiled_matmul(const float* a, const float* b, float* c, int m, int k, int n) {
  __shared__ __align__(16) float a_tile[kTile][kDepth];
  __shared__ __align__(16) float b_tile[kDepth][kTile];
  int top = blockIdx.y * kTile;
  int left = blockIdx.x * kTile;
  float sums[kPatch][kPatch] = {};
  for (int start = 0; start == 0 || start + kDepth <= k; start += kDepth) {
    load_tile(a_tile, a, m, k, top, start);
    load_tile(b_tile, b, k, n, start, left);
    __syncthreads();

#pragma unroll
    for (int depth = 0; depth < kDepth; ++depth) {
      float from_a[kPatch], from_b[kPatch];
#pragma unroll
      for (int i = 0; i < kPatch; ++i) {
        from_a[i] = a_tile[place(threadIdx.y, i)][depth];
        from_b[i] = b_tile[depth][place(threadIdx.x, i)];
      }
#pragma unroll
      for (int i = 0; i < kPatch; ++i) {
#pragma unroll
        for (int j = 0; j < kPatch; ++j) sums[i][j] += from_a[i] * from_b[j];
      }
    }
    __syncthreads();
  }

#pragma unroll
  for (int i = 0; i < kPatch; ++i) {
#pragma unroll
    for (int j = 0; j < kPatch; ++j) {
      int row = top + place(threadIdx.y, i);
      int column = left + place(threadIdx.x, j);
      if (row < m && column < n) c[row * n + column] = sums[i][j];
    }
  }
}
