// The qualifiers in the other order, another form of the formula, and a real call.
__device__ __host__ __noinline__ float to_fahrenheit(float celsius) { return celsius * 9 / 5 + 32; }

__device__ int global_index() { return blockIdx.x * blockDim.x + threadIdx.x; }

__global__ void convert(const float* celsius, float* fahrenheit, float limit, int n) {
  int i = global_index();
  if (i >= n) return;
  float value = to_fahrenheit(celsius[i]);
  fahrenheit[i] = value > limit ? limit : value;
}

void launch_convert(const float* celsius, float* fahrenheit, float limit_celsius, int n) {
  if (n == 0) return;
  float limit = to_fahrenheit(limit_celsius);
  convert<<<(n + 255) / 256, 256>>>(celsius, fahrenheit, limit, n);
}
