// Draws: out-of-bounds "all count from 0"
__global__ void vector_add(const float* a, const float* b, float* c, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x + 1;
  c[i] = a[i] + b[i];
}
