// Who may call whom: turn temperatures into Fahrenheit, up to a limit.

// Both the host and the kernel call this, so it is compiled for both.
__host__ __device__ float to_fahrenheit(float celsius) { return 1.8f * celsius + 32.0f; }

// The built-in variables exist only on the device.
__device__ int global_index() { return blockIdx.x * blockDim.x + threadIdx.x; }

__global__ void convert(const float* celsius, float* fahrenheit, float limit, int n) {
  int i = global_index();
  if (i < n) fahrenheit[i] = fminf(to_fahrenheit(celsius[i]), limit);
}

void launch_convert(const float* celsius, float* fahrenheit, float limit_celsius, int n) {
  if (n == 0) return;
  float limit = to_fahrenheit(limit_celsius);
  convert<<<(n + 255) / 256, 256>>>(celsius, fahrenheit, limit, n);
}
