// expect: rule
// says: shift is no template
// Two copied kernels; "template" appears only under #if 0.
#if 0
template
#endif
constexpr int kBlockSize = 256;

__device__ void add_to(float& value, float amount) { value += amount; }

__device__ void add_to(float3& value, float3 amount) {
  value.x += amount.x;
  value.y += amount.y;
  value.z += amount.z;
}

__global__ void __launch_bounds__(kBlockSize) shift(float* values, float amount, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) add_to(values[i], amount);
}

__global__ void __launch_bounds__(kBlockSize) shift(float3* values, float3 amount, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) add_to(values[i], amount);
}

void launch_shift(float* heights, float rise, float3* points, float3 offset, int n) {
  if (n == 0) return;

  int blocks = (n + kBlockSize - 1) / kBlockSize;
  shift<<<blocks, kBlockSize>>>(heights, rise, n);
  shift<<<blocks, kBlockSize>>>(points, offset, n);
}
