// Draws: rule "no loop is needed"
constexpr int kBlockSize = 256;

__global__ void square(const float* in, float* out, int n) {
  if (blockIdx.x != 0 || threadIdx.x != 0) return;
  for (int i = 0; i < n; ++i) out[i] = in[i] * in[i];
}

void launch_square(const float* in, float* out, int n) {
  if (n == 0) return;

  int blocks = (n + kBlockSize - 1) / kBlockSize;
  square<<<blocks, kBlockSize>>>(in, out, n);
}
