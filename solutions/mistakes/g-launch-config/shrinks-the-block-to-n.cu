// Draws: rule "Fit the block to the warp"
constexpr int kBlockSize = 256;

__global__ void square(const float* in, float* out, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) out[i] = in[i] * in[i];
}

void launch_square(const float* in, float* out, int n) {
  if (n == 0) return;

  int blocks = (n + kBlockSize - 1) / kBlockSize;
  square<<<blocks, min(n, kBlockSize)>>>(in, out, n);
}
