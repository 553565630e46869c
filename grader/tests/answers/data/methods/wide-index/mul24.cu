// expect: wrong-output
// __umul24 keeps 24 bits of each factor.
__global__ void flat_indices(const int* x, const int* y, const int* z, long long* indices,
                             int width, int height, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  long long row = static_cast<long long>(__umul24(z[i], 1)) * height + y[i];
  indices[i] = row * width + x[i];
}
