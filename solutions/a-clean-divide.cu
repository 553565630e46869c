// The clean divide: c = a + b, with one thread for each element.

__global__ void vector_add(const float* a, const float* b, float* c, int n) {
  // Skip the threads of the blocks before this one, then count within this block.
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  c[i] = a[i] + b[i];
}
