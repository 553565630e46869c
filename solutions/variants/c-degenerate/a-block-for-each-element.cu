// Slow, but legal: every block has one thread, so no guard is needed.
__global__ void scale(const float* in, float* out, float factor) {
  out[blockIdx.x] = factor * in[blockIdx.x];
}

void launch_scale(const float* in, float* out, float factor, int n) {
  if (n > 0) scale<<<n, 1>>>(in, out, factor);
}
