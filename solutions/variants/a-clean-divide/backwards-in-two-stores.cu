// Any thread may take any element, and may store to it twice.
__device__ int own_element(int n) { return n - 1 - (threadIdx.x * gridDim.x + blockIdx.x); }

__global__ void vector_add(float* a, float* b, float* c, int n) {
  int i = own_element(n);
  c[i] = a[i];
  c[i] += b[i];
}
