// expect: wrong-output
// There are more columns than that.
constexpr int kWarpSize = 32;
constexpr unsigned kAllLanes = 0xffffffff;
__device__ float warp_sum(float value) {
  for (int bit = kWarpSize / 2; bit > 0; bit /= 2) {
    value += __shfl_xor_sync(kAllLanes, value, bit);
  }
  return value;
}
__global__ void spmv(const int* row_starts, const int* columns, const float* values, const float* x,
                     float* y, int rows) {
  int row = blockIdx.x * blockDim.y + threadIdx.y;
  int lane = threadIdx.x;
  if (row >= rows) return;
  int end = row_starts[row + 1];
  float sum = 0;
  for (int k = row_starts[row] + lane; k < end; k += kWarpSize) sum += values[k] * x[(unsigned short)columns[k]];
  sum = warp_sum(sum);
  if (lane == 0) y[row] = sum;
}
