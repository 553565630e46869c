// expect: pass
// Each block waits for the one before it, which has started since blocks start in order.
__global__ void differences(float* d, int* f, int n) {
  int i = blockIdx.x * 256 + threadIdx.x;
  float v = 0;
  if (i + 1 < n) v = d[i + 1] - d[i];
  __syncthreads();
  if (threadIdx.x == 0) {
    __threadfence();
    atomicExch(f + blockIdx.x, 1);
    if (blockIdx.x)
      while (!atomicAdd(f + blockIdx.x - 1, 0)) {
      }
    __threadfence();
  }
  __syncthreads();
  if (i + 1 < n) d[i] = v;
}

void launch_differences(float* d, float* s, int n) {
  if (n < 2) return;
  int b = (n + 255) / 256;
  cudaMemset(s, 0, b * 4);
  differences<<<b, 256>>>(d, (int*)s, n);
}
