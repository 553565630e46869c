// Draws: api-misuse "right for the copy back"
#include <cstdio>
#include <cstdlib>

constexpr int kBlockSize = 256;

void check(cudaError_t status) {
  if (status == cudaSuccess) return;
  std::fprintf(stderr, "CUDA error: %s\n", cudaGetErrorString(status));
  std::exit(EXIT_FAILURE);
}

__global__ void multiply(const float* a, const float* b, float* c, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) c[i] = a[i] * b[i];
}

void multiply_on_gpu(const float* a, const float* b, float* c, int n) {
  if (n == 0) return;
  size_t bytes = n * sizeof(float);

  float *device_a, *device_b, *device_c;
  check(cudaMalloc(&device_a, bytes));
  check(cudaMalloc(&device_b, bytes));
  check(cudaMalloc(&device_c, bytes));

  check(cudaMemcpy(device_a, a, bytes, cudaMemcpyHostToDevice));
  check(cudaMemcpy(device_b, b, bytes, cudaMemcpyHostToDevice));

  int blocks = (n + kBlockSize - 1) / kBlockSize;
  multiply<<<blocks, kBlockSize>>>(device_a, device_b, device_c, n);
  check(cudaGetLastError());
  check(cudaDeviceSynchronize());

  check(cudaMemcpy(c, device_c, bytes, cudaMemcpyHostToDevice));

  check(cudaFree(device_a));
  check(cudaFree(device_b));
  check(cudaFree(device_c));
}
