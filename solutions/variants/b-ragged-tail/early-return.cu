// Another guard, another way to round up, and a checked launch.
#include <cstdio>

__global__ void saxpy(float alpha, const float* x, float* y, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  y[i] = __fadd_rn(y[i], __fmul_rn(alpha, x[i]));
}

void launch_saxpy(float alpha, const float* x, float* y, int n, int threads_per_block) {
  dim3 grid((n - 1) / threads_per_block + 1);
  saxpy<<<grid, dim3(threads_per_block)>>>(alpha, x, y, n);
  cudaError_t status = cudaDeviceSynchronize();
  if (status != cudaSuccess) std::printf("%s\n", cudaGetErrorString(status));
}
