// Draws: wrong-output "z change fastest"
__global__ void add_biases(const float* in, const float* bias_x, const float* bias_y,
                           const float* bias_z, float* out, int width, int height, int depth) {
  int x = blockIdx.x * blockDim.x + threadIdx.x;
  int y = blockIdx.y * blockDim.y + threadIdx.y;
  int z = blockIdx.z * blockDim.z + threadIdx.z;
  if (x >= width || y >= height || z >= depth) return;

  int i = (x * height + y) * depth + z;
  out[i] = in[i] + bias_x[x] + bias_y[y] + bias_z[z];
}
