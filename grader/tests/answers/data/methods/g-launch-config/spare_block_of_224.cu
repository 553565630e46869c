// expect: rule
// Shows only when n is a multiple of 224.
constexpr int kBlockSize = 224;
__global__ void square(const float* in, float* out, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) out[i] = in[i] * in[i];
}
void launch_square(const float* in, float* out, int n) {
  if (n == 0) return;
  int blocks = n / kBlockSize + 1;
  square<<<blocks, kBlockSize>>>(in, out, n);
}
