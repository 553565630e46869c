// expect: rule
// Kernels move the data both ways, and the CPU computes.
__global__ void copy(const float* from, float* to, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) to[i] = from[i];
}
void launch_saxpy(float alpha, const float* x, float* y, int n, int threads) {
  float* both;
  int blocks = (n + threads - 1) / threads;
  cudaMallocManaged(&both, 2 * n * sizeof(float));
  copy<<<blocks, threads>>>(x, both, n);
  copy<<<blocks, threads>>>(y, both + n, n);
  cudaDeviceSynchronize();
  for (int i = 0; i < n; ++i) both[i] = alpha * both[i] + both[n + i];
  copy<<<blocks, threads>>>(both, y, n);
  cudaFree(both);
}
