// Draws: invalid-launch "keep the blocks small"
__global__ void square(const float* in, float* out, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) out[i] = in[i] * in[i];
}

void launch_square(const float* in, float* out, int n) {
  if (n == 0) return;

  square<<<1, n>>>(in, out, n);
}
