// Walks with pointers, and keeps the even and the odd terms apart.
__global__ void naive_matmul(const float* a, const float* b, float* c, int m, int k, int n) {
  int column = blockIdx.x * blockDim.x + threadIdx.x;
  int row = blockIdx.y * blockDim.y + threadIdx.y;
  if (row >= m || column >= n) return;

  const float* left = a + row * k;
  const float* right = b + column;
  float even = 0.0f, odd = 0.0f;
  for (int pair = 0; pair < k / 2; ++pair, left += 2, right += 2 * n) {
    even = fmaf(left[0], right[0], even);
    odd = fmaf(left[1], right[n], odd);
  }
  if (k % 2 == 1) even += *left * *right;
  c[row * n + column] = even + odd;
}
