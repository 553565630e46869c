// Draws: wrong-output
__global__ void flat_indices(const int* x, const int* y, const int* z, long long* indices,
                             int width, int height, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;

  double row = static_cast<double>(z[i]) * height + y[i];
  indices[i] = row * width + x[i];
}
