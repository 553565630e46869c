// Degenerate sizes: out = factor * in, for any n of 0 or more.

constexpr int kBlockSize = 256;

__global__ void scale(const float* in, float* out, float factor, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) out[i] = factor * in[i];
}

void launch_scale(const float* in, float* out, float factor, int n) {
  // No elements would mean no blocks, and CUDA refuses such a launch.
  if (n == 0) return;

  int blocks = (n + kBlockSize - 1) / kBlockSize;
  scale<<<blocks, kBlockSize>>>(in, out, factor, n);
}
