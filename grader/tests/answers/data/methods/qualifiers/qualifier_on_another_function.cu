// expect: rule
// says: no kernel calls the host's to_fahrenheit
// The kernel has a copy of the formula.
__host__ __device__ float same(float x) { return x; }
__device__ float on_device(float celsius) { return same(1.8f * celsius + 32.0f); }
float to_fahrenheit(float celsius) { return 1.8f * celsius + 32.0f; }
__device__ int global_index() { return blockIdx.x * blockDim.x + threadIdx.x; }

__global__ void convert(const float* celsius, float* fahrenheit, float limit, int n) {
  int i = global_index();
  if (i < n) fahrenheit[i] = fminf(on_device(celsius[i]), limit);
}

void launch_convert(const float* celsius, float* fahrenheit, float limit_celsius, int n) {
  if (n == 0) return;
  float limit = to_fahrenheit(limit_celsius);
  convert<<<(n + 255) / 256, 256>>>(celsius, fahrenheit, limit, n);
}
