// One managed allocation holds both inputs, and the product replaces the first.
#include <algorithm>

__global__ void multiply(float* a, const float* b, int n) {
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x)
    a[i] *= b[i];
}

void multiply_on_gpu(const float* a, const float* b, float* c, int n) {
  float* both;
  if (n == 0 || cudaMallocManaged(&both, 2 * n * sizeof(float)) != cudaSuccess) return;
  std::copy(a, a + n, both);
  std::copy(b, b + n, both + n);
  multiply<<<4, 128>>>(both, both + n, n);
  if (cudaDeviceSynchronize() == cudaSuccess) std::copy(both, both + n, c);
  cudaFree(both);
}
