// Draws: wrong-output
__global__ void accumulate(const float* x, float* y, int n) {
  int first = blockIdx.x * blockDim.x + threadIdx.x;
  int stride = gridDim.x * blockDim.x;
  for (int i = first; i < n / stride * stride; i += stride) y[i] += x[i];
}
