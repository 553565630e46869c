// Picks the arrays first, so that both halves run the same lines.
__global__ void sums_and_gaps(const float* a, const float* b, float* sums, float* gaps, int n) {
  __shared__ float tile[2][64];
  int half = threadIdx.x / 64, t = threadIdx.x % 64;
  int i = blockIdx.x * 64 + t;
  if (i < n) tile[half][t] = (half == 0 ? a : b)[i];
  __syncthreads();
  if (i < n) (half == 0 ? sums : gaps)[i] = tile[0][t] + (half == 0 ? tile[1][t] : -tile[1][t]);
}
