// Naive matrix multiplication: c (m by n) = a (m by k) times b (k by n), all stored row by row.

__global__ void naive_matmul(const float* a, const float* b, float* c, int m, int k, int n) {
  int column = blockIdx.x * blockDim.x + threadIdx.x;
  int row = blockIdx.y * blockDim.y + threadIdx.y;
  if (row >= m || column >= n) return;

  // The sum stays in a register, so c is written only once.
  float sum = 0.0f;
  for (int j = 0; j < k; ++j) sum += a[row * k + j] * b[j * n + column];
  c[row * n + column] = sum;
}
