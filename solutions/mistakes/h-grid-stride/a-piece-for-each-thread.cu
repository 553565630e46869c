// Draws: rule "neighbouring"
__global__ void accumulate(const float* x, float* y, int n) {
  int first = blockIdx.x * blockDim.x + threadIdx.x;
  int stride = gridDim.x * blockDim.x;
  int piece = (n + stride - 1) / stride;
  for (int i = first * piece; i < min(n, (first + 1) * piece); ++i) y[i] += x[i];
}
