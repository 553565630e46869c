// Draws: rule "only its own"
__global__ void window_sum(const float* in, float* out, int n) {
  if (blockIdx.x != 0 || threadIdx.x != 0) return;
  for (int i = 0; i < n; ++i) {
    float sum = 0.0f;
    for (int offset = 0; offset < 8; ++offset) sum += in[i + offset];
    out[i] = sum;
  }
}
