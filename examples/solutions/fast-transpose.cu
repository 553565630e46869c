__global__ void transpose(const float* in, float* out, int n) {
  __shared__ float tile[32][33];
  const int left = blockIdx.x * 32, top = blockIdx.y * 32, x = threadIdx.x;
  for (int y = threadIdx.y; y < 32; y += 8) {
    if (left + x < n && top + y < n) tile[y][x] = in[(top + y) * n + left + x];
  }
  __syncthreads();
  for (int y = threadIdx.y; y < 32; y += 8) {
    if (top + x < n && left + y < n) out[(left + y) * n + top + x] = tile[x][y];
  }
}
