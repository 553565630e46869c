// Draws: wrong-output "y * width"
__global__ void flat_indices(const int* x, const int* y, const int* z, long long* indices,
                             int width, int height, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;

  indices[i] = static_cast<long long>(z[i]) * height * width + y[i] * width + x[i];
}
