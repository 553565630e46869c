// A guard does no harm, and names and qualifiers are free.
__global__ void __launch_bounds__(1024)
    vector_add(const float* __restrict__ left, const float* __restrict__ right,
               float* __restrict__ sum, const int count) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < count) sum[i] = left[i] + right[i];
}
