// Gives float3 a +=, and makes the block size a template parameter too.
__device__ void operator+=(float3& value, const float3& amount) {
  value = make_float3(value.x + amount.x, value.y + amount.y, value.z + amount.z);
}

template <int BlockSize, class T>
__global__ void __launch_bounds__(BlockSize, 2) shift(T* values, T amount, int n) {
  int i = blockIdx.x * BlockSize + threadIdx.x;
  if (i < n) values[i] += amount;
}

void launch_shift(float* heights, float rise, float3* points, float3 offset, int n) {
  shift<256, float><<<n / 256 + 1, 256>>>(heights, rise, n);
  shift<128, float3><<<n / 128 + 1, 128>>>(points, offset, n);
}
