// Numbers all threads in one line, and finds the coordinates by division.
__global__ void add_biases(const float* in, const float* bias_x, const float* bias_y,
                           const float* bias_z, float* out, int width, int height, int depth) {
  int block = (blockIdx.z * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x;
  int i =
      ((block * blockDim.z + threadIdx.z) * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
  if (i >= width * height * depth) return;
  out[i] = in[i] + bias_x[i % width] + bias_y[i / width % height] + bias_z[i / width / height];
}
