// Draws: rule "only its own"
__global__ void tiled_matmul(const float* a, const float* b, float* c, int m, int k, int n) {
  if (blockIdx.x + blockIdx.y + threadIdx.x + threadIdx.y != 0) return;
  for (int i = 0; i < m * n; ++i) {
    float sum = 0.0f;
    for (int j = 0; j < k; ++j) sum += a[i / n * k + j] * b[j * n + i % n];
    c[i] = sum;
  }
}
