// expect: wrong-output|race
// Two threads each try one atomicCAS, so the count is right only if they run together.
__constant__ float coefficients[4];
__device__ int runs;
__global__ void evaluate(const float* x, float* y, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  const float* c = coefficients;
  if (blockIdx.x == 0 && threadIdx.x < 2) {
    int old = atomicAdd(&runs, 0);
    atomicCAS(&runs, old, old + 1);
  }
  if (i < n) {
    float v = x[i];
    y[i] = ((c[3] * v + c[2]) * v + c[1]) * v + c[0];
  }
}
