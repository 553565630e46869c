// Draws: rule "share them"
__global__ void register_tiled_matmul(const float* a, const float* b, float* c, int m, int k,
                                      int n) {
  for (int row = blockIdx.y * 128 + threadIdx.y; row < min(m, blockIdx.y * 128 + 128); row += 16) {
    for (int i = 0; i < 8; ++i) {
      int column = blockIdx.x * 128 + threadIdx.x + 16 * i;
      if (column >= n) continue;
      float sum = 0;
      for (int depth = 0; depth < k; ++depth) sum += a[row * k + depth] * b[depth * n + column];
      c[row * n + column] = sum;
    }
  }
}
