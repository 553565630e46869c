// Draws: rule "sectors"
__global__ void transpose(const float* in, float* out, int n) {
  const int x = blockIdx.x * 32 + threadIdx.x;
  for (int y = blockIdx.y * 32 + threadIdx.y; y < blockIdx.y * 32 + 32; y += 8) {
    if (x < n && y < n) out[x * n + y] = in[y * n + x];
  }
}
