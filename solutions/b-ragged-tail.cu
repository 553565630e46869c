// The ragged tail: y = alpha * x + y, for any n of 1 or more.

__global__ void saxpy(float alpha, const float* x, float* y, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  // The last block may have threads past the end of the arrays.
  if (i < n) y[i] = alpha * x[i] + y[i];
}

void launch_saxpy(float alpha, const float* x, float* y, int n, int threads_per_block) {
  // Rounds up, but adds no block when n divides exactly.
  int blocks = (n + threads_per_block - 1) / threads_per_block;
  saxpy<<<blocks, threads_per_block>>>(alpha, x, y, n);
}
