// Draws: rule "about once"
__global__ void window_sum(const float* in, float* out, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  float sum = 0.0f;
  for (int offset = 0; offset < 8; ++offset) sum += in[i + offset];
  out[i] = sum;
}
