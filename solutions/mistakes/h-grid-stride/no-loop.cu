// Draws: wrong-output "y[8]"
__global__ void accumulate(const float* x, float* y, int n) {
  int first = blockIdx.x * blockDim.x + threadIdx.x;
  if (first < n) y[first] += x[first];
}
