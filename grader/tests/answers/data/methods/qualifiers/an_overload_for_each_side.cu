// expect: rule
// says: no kernel calls the host's to_fahrenheit
// Two functions have the one name.
__device__ float to_fahrenheit(float celsius, int) { return 1.8f * celsius + 32.0f; }
__host__ float to_fahrenheit(float celsius) { return 1.8f * celsius + 32.0f; }
__device__ int global_index() { return blockIdx.x * blockDim.x + threadIdx.x; }

__global__ void convert(const float* celsius, float* fahrenheit, float limit, int n) {
  int i = global_index();
  if (i < n) fahrenheit[i] = fminf(to_fahrenheit(celsius[i], 0), limit);
}

void launch_convert(const float* celsius, float* fahrenheit, float limit_celsius, int n) {
  if (n == 0) return;
  float limit = to_fahrenheit(limit_celsius);
  convert<<<(n + 255) / 256, 256>>>(celsius, fahrenheit, limit, n);
}
