// Draws: rule "outer loop"
__global__ void register_tiled_matmul(const float* a, const float* b, float* c, int m, int k,
                                      int n) {
  __shared__ float a_tile[128][32], b_tile[32][128];
  int top = blockIdx.y * 128, left = blockIdx.x * 128;
  float sums[64] = {};
  for (int start = 0; start < k; start += 32) {
    for (int i = threadIdx.y * 16 + threadIdx.x; i < 128 * 32; i += 256) {
      int row = top + i / 32, depth = start + i % 32;
      a_tile[i / 32][i % 32] = row < m && depth < k ? a[row * k + depth] : 0;
      int column = left + i % 128;
      depth = start + i / 128;
      b_tile[i / 128][i % 128] = depth < k && column < n ? b[depth * n + column] : 0;
    }
    __syncthreads();
#pragma unroll 1
    for (int i = 0; i < 64; ++i) {
      for (int depth = 0; depth < 32; ++depth) {
        sums[i] += a_tile[threadIdx.y * 8 + i / 8][depth] * b_tile[depth][threadIdx.x * 8 + i % 8];
      }
    }
    __syncthreads();
  }
  for (int i = 0; i < 64; ++i) {
    int row = top + threadIdx.y * 8 + i / 8, column = left + threadIdx.x * 8 + i % 8;
    if (row < m && column < n) c[row * n + column] = sums[i];
  }
}
