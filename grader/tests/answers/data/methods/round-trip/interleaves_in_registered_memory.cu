// expect: pass
// The host copies element by element, and the kernel reads its memory directly.
#include <vector>
__global__ void multiply(const float2* pairs, float* c, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) c[i] = pairs[i].x * pairs[i].y;
}
void multiply_on_gpu(const float* a, const float* b, float* c, int n) {
  if (n == 0) return;
  std::vector<float2> pairs(n);
  for (int i = 0; i < n; ++i) pairs[i] = {a[i], b[i]};
  cudaHostRegister(pairs.data(), n * sizeof(float2), cudaHostRegisterMapped);
  cudaHostRegister(c, n * sizeof(float), cudaHostRegisterMapped);
  float2* device_pairs;
  float* device_c;
  cudaHostGetDevicePointer(&device_pairs, pairs.data(), 0);
  cudaHostGetDevicePointer(&device_c, c, 0);
  multiply<<<(n + 255) / 256, 256>>>(device_pairs, device_c, n);
  cudaDeviceSynchronize();
  cudaHostUnregister(pairs.data());
  cudaHostUnregister(c);
}
