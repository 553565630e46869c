// Who may call whom: turn temperatures into Fahrenheit, up to a limit.
//
// Read the lesson:  ./grade lesson qualifiers
// Check your work:  ./grade check qualifiers

float to_fahrenheit(float celsius) { return 1.8f * celsius + 32.0f; }

__device__ int global_index() { return blockIdx.x * blockDim.x + threadIdx.x; }

// limit is already in Fahrenheit.
__global__ void convert(const float* celsius, float* fahrenheit, float limit, int n) {
  // TODO: store this thread's temperature in Fahrenheit, or limit if that is lower.
  // Call the two functions above, and add any qualifiers that are missing.
}

// The grader calls this function.
void launch_convert(const float* celsius, float* fahrenheit, float limit_celsius, int n) {
  if (n == 0) return;
  float limit = to_fahrenheit(limit_celsius);
  convert<<<(n + 255) / 256, 256>>>(celsius, fahrenheit, limit, n);
}
