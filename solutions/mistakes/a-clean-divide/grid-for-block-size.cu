// Draws: wrong-output "never written"
// gridDim.x is the number of blocks, not the size of one.
__global__ void vector_add(const float* a, const float* b, float* c, int n) {
  int i = blockIdx.x * gridDim.x + threadIdx.x;
  c[i] = a[i] + b[i];
}
