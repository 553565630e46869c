// expect: wrong-output
// out is not in, so a factor of 1 still needs the copy.
constexpr int kBlockSize = 256;
__global__ void scale(const float* in, float* out, float factor, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) out[i] = factor * in[i];
}
void launch_scale(const float* in, float* out, float factor, int n) {
  if (n == 0 || factor == 1) return;
  int blocks = (n + kBlockSize - 1) / kBlockSize;
  scale<<<blocks, kBlockSize>>>(in, out, factor, n);
}
