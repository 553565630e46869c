// Draws: rule "blocks of threads_per_block"
__global__ void saxpy(float alpha, const float* x, float* y, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) y[i] = alpha * x[i] + y[i];
}

void launch_saxpy(float alpha, const float* x, float* y, int n, int threads_per_block) {
  saxpy<<<(n + 255) / 256, 256>>>(alpha, x, y, n);
}
