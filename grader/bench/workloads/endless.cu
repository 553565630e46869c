// The grid-stride cell with a stride of zero.
__global__ void accumulate(const float* x, float* y, int n) {
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += blockDim.y - 1) y[i] += x[i];
}
