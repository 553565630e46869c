// expect: wrong-output
// says: has had no effect
// Never compares.
__host__ __device__ float to_fahrenheit(float celsius) { return 1.8f * celsius + 32.0f; }
__device__ int global_index() { return blockIdx.x * blockDim.x + threadIdx.x; }

__global__ void convert(const float* celsius, float* fahrenheit, float limit, int n) {
  int i = global_index();
  if (i < n) fahrenheit[i] = to_fahrenheit(celsius[i]);
}

void launch_convert(const float* celsius, float* fahrenheit, float limit_celsius, int n) {
  if (n == 0) return;
  float limit = to_fahrenheit(limit_celsius);
  convert<<<(n + 255) / 256, 256>>>(celsius, fahrenheit, limit, n);
}
