// expect: invalid-launch
// Legal up to 1024 * 1024 elements.
constexpr int kBlockSize = 1024;
__global__ void scale(const float* in, float* out, float factor, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) out[i] = factor * in[i];
}
void launch_scale(const float* in, float* out, float factor, int n) {
  if (n == 0) return;
  int blocks = (n + kBlockSize - 1) / kBlockSize;
  scale<<<kBlockSize, blocks>>>(in, out, factor, n);
}
