// Adds in another order, with 64-bit strides.
__global__ void add_biases(const float* in, const float* bias_x, const float* bias_y,
                           const float* bias_z, float* out, int width, int height, int depth) {
  int x = blockIdx.x * blockDim.x + threadIdx.x;
  int y = blockIdx.y * blockDim.y + threadIdx.y;
  int z = blockIdx.z * blockDim.z + threadIdx.z;
  if (x >= width || y >= height || z >= depth) return;

  size_t slice = static_cast<size_t>(width) * height;
  size_t i = x + static_cast<size_t>(y) * width + z * slice;
  out[i] = (bias_z[z] + bias_y[y]) + (bias_x[x] + in[i]);
}
