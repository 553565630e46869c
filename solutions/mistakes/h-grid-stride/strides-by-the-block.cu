// Draws: race "step by one block"
__global__ void accumulate(const float* x, float* y, int n) {
  int first = blockIdx.x * blockDim.x + threadIdx.x;
  int stride = blockDim.x;
  for (int i = first; i < n; i += stride) y[i] += x[i];
}
