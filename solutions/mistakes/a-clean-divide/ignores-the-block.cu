// Draws: wrong-output "c[4]" "never written"
// Every block works on the first elements.
__global__ void vector_add(const float* a, const float* b, float* c, int n) {
  int i = threadIdx.x;
  c[i] = a[i] + b[i];
}
