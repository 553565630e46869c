// Draws: rule "as float4"
__global__ void add_float4(const float* a, const float* b, float* c, int n) {
  int first = 4 * (blockIdx.x * blockDim.x + threadIdx.x);
  for (int i = first; i < first + 4 && i < n; ++i) c[i] = a[i] + b[i];
}
