// Draws: rule "no loop is needed"
__global__ void scale(const float* in, float* out, float factor, int n) {
  for (int i = 0; i < n; ++i) out[i] = factor * in[i];
}

void launch_scale(const float* in, float* out, float factor, int n) {
  scale<<<1, 1>>>(in, out, factor, n);
}
