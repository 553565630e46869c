// Draws: invalid-pointer
void launch_scale(const float* in, float* out, float factor, int n) {
  for (int i = 0; i < n; ++i) out[i] = factor * in[i];
}
