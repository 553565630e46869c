// expect: wrong-output
// That limit is for y and z.
__global__ void saxpy(float alpha, const float* x, float* y, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) y[i] = alpha * x[i] + y[i];
}
void launch_saxpy(float alpha, const float* x, float* y, int n, int threads_per_block) {
  int blocks = (n + threads_per_block - 1) / threads_per_block;
  saxpy<<<min(blocks, 65535), threads_per_block>>>(alpha, x, y, n);
}
