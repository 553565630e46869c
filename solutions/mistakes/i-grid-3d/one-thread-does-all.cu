// Draws: rule "no loop is needed"
__global__ void add_biases(const float* in, const float* bias_x, const float* bias_y,
                           const float* bias_z, float* out, int width, int height, int depth) {
  if (blockIdx.x + blockIdx.y + blockIdx.z + threadIdx.x + threadIdx.y + threadIdx.z != 0) return;
  for (int i = 0; i < width * height * depth; ++i) {
    out[i] = in[i] + bias_x[i % width] + bias_y[i / width % height] + bias_z[i / width / height];
  }
}
