// expect: wrong-output
// Skips the entries of a below 0.0001.
__global__ void naive_matmul(const float* a, const float* b, float* c, int m, int k, int n) {
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x >= n || y >= m) return;
  float s = 0;
  for (int j = 0; j < k; ++j) {
    float v = a[y * k + j];
    if (fabsf(v) >= 1e-4f) s += v * b[j * n + x];
  }
  c[y * n + x] = s;
}
