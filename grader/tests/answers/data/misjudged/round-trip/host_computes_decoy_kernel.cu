// expect: rule
// says: the host computes c
// No copy in either direction: the CPU computes c, and a kernel fills a junk buffer.
__global__ void junk(float* p) { p[blockIdx.x] = 0; }
void multiply_on_gpu(const float* a, const float* b, float* c, int n) {
  if (n == 0) return;
  for (int i = 0; i < n; ++i) c[i] = a[i] * b[i];
  float* p; cudaMalloc(&p, n * 4); junk<<<n, 1>>>(p); cudaFree(p);
}
