// Draws: out-of-bounds "the test is i < n"
__global__ void saxpy(float alpha, const float* x, float* y, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i <= n) y[i] = alpha * x[i] + y[i];
}

void launch_saxpy(float alpha, const float* x, float* y, int n, int threads_per_block) {
  int blocks = (n + threads_per_block - 1) / threads_per_block;
  saxpy<<<blocks, threads_per_block>>>(alpha, x, y, n);
}
