// Past two billion: find flat indices in a volume that is too large for an int.

__global__ void flat_indices(const int* x, const int* y, const int* z, long long* indices,
                             int width, int height, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;

  // Widened before the first product, so every later step has 64 bits too.
  long long row = static_cast<long long>(z[i]) * height + y[i];
  indices[i] = row * width + x[i];
}
