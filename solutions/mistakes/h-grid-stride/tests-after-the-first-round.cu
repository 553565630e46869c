// Draws: out-of-bounds
__global__ void accumulate(const float* x, float* y, int n) {
  int first = blockIdx.x * blockDim.x + threadIdx.x;
  int stride = gridDim.x * blockDim.x;
  int i = first;
  do {
    y[i] += x[i];
    i += stride;
  } while (i < n);
}
