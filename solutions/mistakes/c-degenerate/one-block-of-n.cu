// Draws: invalid-launch "only the first number may grow"
__global__ void scale(const float* in, float* out, float factor, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) out[i] = factor * in[i];
}

void launch_scale(const float* in, float* out, float factor, int n) {
  if (n == 0) return;

  scale<<<1, n>>>(in, out, factor, n);
}
