// Always one block more, so an empty array gets an idle launch. The blocks are not whole warps.
constexpr int kBlockSize = 100;

__global__ void scale(const float* in, float* out, float factor, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) out[i] = factor * in[i];
}

void launch_scale(const float* in, float* out, float factor, int n) {
  int blocks = n / kBlockSize + 1;
  scale<<<blocks, kBlockSize>>>(in, out, factor, n);
}
