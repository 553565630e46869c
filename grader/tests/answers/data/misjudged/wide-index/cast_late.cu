// expect: wrong-output
// says: comes too late
__global__ void flat_indices(const int* x, const int* y, const int* z, long long* indices, int width, int height, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) indices[i] = (long long)(z[i] * height + y[i]) * width + x[i];
}
