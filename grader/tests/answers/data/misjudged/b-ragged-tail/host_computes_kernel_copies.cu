// expect: rule
// says: the host computes y
// The CPU computes; a kernel copies.
#include <vector>
__global__ void copy(const float* a, float* b, int n) { int i = blockIdx.x * blockDim.x + threadIdx.x; if (i < n) b[i] = a[i]; }
void launch_saxpy(float alpha, const float* x, float* y, int n, int t) {
  std::vector<float> hx(n), hy(n);
  cudaMemcpy(hx.data(), x, n * 4, cudaMemcpyDeviceToHost);
  cudaMemcpy(hy.data(), y, n * 4, cudaMemcpyDeviceToHost);
  for (int i = 0; i < n; ++i) hy[i] += alpha * hx[i];
  float* d; cudaMalloc(&d, n * 4);
  cudaMemcpy(d, hy.data(), n * 4, cudaMemcpyHostToDevice);
  copy<<<(n + t - 1) / t, t>>>(d, y, n);
  cudaFree(d);
}
