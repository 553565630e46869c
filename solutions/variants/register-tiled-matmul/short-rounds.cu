// Rounds of 8, a thread's elements 16 apart, and the unrolling left to the compiler.
__global__ void register_tiled_matmul(const float* a, const float* b, float* c, int m, int k,
                                      int n) {
  __shared__ float a_tile[8][129], b_tile[8][128];
  int top = blockIdx.y * 128, left = blockIdx.x * 128;
  int x = threadIdx.x, y = threadIdx.y;
  float sums[8][8] = {};
  for (int start = 0; start < k; start += 8) {
    __syncthreads();
    for (int i = y * 16 + x; i < 128 * 8; i += 256) {
      int along = i / 8, depth = i % 8;
      bool deep_enough = start + depth < k;
      a_tile[depth][along] =
          deep_enough && top + along < m ? a[(top + along) * k + start + depth] : 0;
      b_tile[depth][along] =
          deep_enough && left + along < n ? b[(start + depth) * n + left + along] : 0;
    }
    __syncthreads();
    for (int depth = 0; depth < 8; ++depth) {
      for (int i = 0; i < 8; ++i) {
        for (int j = 0; j < 8; ++j)
          sums[i][j] += a_tile[depth][y + 16 * i] * b_tile[depth][x + 16 * j];
      }
    }
  }
  for (int i = 0; i < 8; ++i) {
    for (int j = 0; j < 8; ++j) {
      int row = top + y + 16 * i, column = left + x + 16 * j;
      if (row < m && column < n) c[row * n + column] = sums[i][j];
    }
  }
}
