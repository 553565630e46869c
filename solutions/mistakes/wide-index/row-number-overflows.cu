// Draws: wrong-output "z * height + y"
__global__ void flat_indices(const int* x, const int* y, const int* z, long long* indices,
                             int width, int height, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;

  long long row = z[i] * height + y[i];
  indices[i] = row * width + x[i];
}
