// Sixteen lanes share a row, which suits shorter rows.
__global__ void spmv(const int* row_starts, const int* columns, const float* values, const float* x,
                     float* y, int rows) {
  int thread = (blockIdx.x * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
  int row = thread / 16, lane = thread % 16;
  float sum = 0;
  if (row < rows) {
    int end = row_starts[row + 1];
    for (int k = row_starts[row] + lane; k < end; k += 16) sum += values[k] * x[columns[k]];
  }
  for (int distance = 8; distance > 0; distance /= 2)
    sum += __shfl_down_sync(~0u, sum, distance, 16);
  if (row < rows && lane == 0) y[row] = sum;
}
