// Every thread makes the same number of rounds, with 64-bit indices and a needless atomic.
__global__ void accumulate(const float* __restrict__ x, float* __restrict__ y, int n) {
  size_t stride = size_t{gridDim.x} * blockDim.x;
#pragma unroll 4
  for (size_t base = 0; base < n; base += stride) {
    size_t i = base + blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) atomicAdd(&y[i], x[i]);
  }
}
