// Draws: wrong-output "column by column"
__global__ void naive_matmul(const float* a, const float* b, float* c, int m, int k, int n) {
  int column = blockIdx.x * blockDim.x + threadIdx.x;
  int row = blockIdx.y * blockDim.y + threadIdx.y;
  if (row >= m || column >= n) return;

  float sum = 0.0f;
  for (int j = 0; j < k; ++j) sum += a[row * k + j] * b[column * k + j];
  c[row * n + column] = sum;
}
