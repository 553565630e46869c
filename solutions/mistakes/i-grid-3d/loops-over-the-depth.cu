// Draws: rule "no loop is needed"
__global__ void add_biases(const float* in, const float* bias_x, const float* bias_y,
                           const float* bias_z, float* out, int width, int height, int depth) {
  int x = blockIdx.x * blockDim.x + threadIdx.x;
  int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x >= width || y >= height || blockIdx.z != 0 || threadIdx.z != 0) return;

  for (int z = 0; z < depth; ++z) {
    int i = (z * height + y) * width + x;
    out[i] = in[i] + bias_x[x] + bias_y[y] + bias_z[z];
  }
}
