// Draws: uninitialized
// c does not start as zeros.
__global__ void vector_add(const float* a, const float* b, float* c, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  c[i] += a[i] + b[i];
}
