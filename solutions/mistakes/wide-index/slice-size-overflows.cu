// Draws: wrong-output "width * height"
__global__ void flat_indices(const int* x, const int* y, const int* z, long long* indices,
                             int width, int height, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;

  long long slice = width * height;
  indices[i] = z[i] * slice + static_cast<long long>(y[i]) * width + x[i];
}
