// Draws: rule "coalesced"
__global__ void spmv(const int* row_starts, const int* columns, const float* values, const float* x,
                     float* y, int rows) {
  int row = (blockIdx.x * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
  if (row >= rows) return;

  int end = row_starts[row + 1];
  float sum = 0;
  for (int k = row_starts[row]; k < end; ++k) sum += values[k] * x[columns[k]];
  y[row] = sum;
}
