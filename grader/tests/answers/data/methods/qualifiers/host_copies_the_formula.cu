// expect: rule
// says: host code does not call to_fahrenheit
// The function is for the device only.
__device__ float to_fahrenheit(float celsius) { return 1.8f * celsius + 32.0f; }
__device__ int global_index() { return blockIdx.x * blockDim.x + threadIdx.x; }

__global__ void convert(const float* celsius, float* fahrenheit, float limit, int n) {
  int i = global_index();
  if (i < n) fahrenheit[i] = fminf(to_fahrenheit(celsius[i]), limit);
}

__host__ void launch_convert(const float* celsius, float* fahrenheit, float limit_celsius, int n) {
  if (n == 0) return;
  float limit = 1.8f * limit_celsius + 32.0f;
  convert<<<(n + 255) / 256, 256>>>(celsius, fahrenheit, limit, n);
}
