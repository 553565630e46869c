// Each thread starts at its last element.
__global__ void accumulate(const float* x, float* y, int n) {
  int first = blockIdx.x * blockDim.x + threadIdx.x;
  int stride = gridDim.x * blockDim.x;
  if (first >= n) return;
  for (int i = first + (n - 1 - first) / stride * stride; i >= 0; i -= stride) y[i] += x[i];
}
