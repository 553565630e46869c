// Draws: wrong-output "has no"
__global__ void find_maximum(const int* x, int* where, int rows, int cols) {
  const int row = blockIdx.x * blockDim.x + threadIdx.x;
  if (row >= rows) return;
  int best = 0;
  for (int col = 1; col < cols; ++col) {
    if (x[row * cols + col] <= x[row * cols + best]) best = col;
  }
  where[row] = best;
}
