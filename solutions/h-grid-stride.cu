// The grid-stride loop: y += x, with a grid of any size.

__global__ void accumulate(const float* x, float* y, int n) {
  int first = blockIdx.x * blockDim.x + threadIdx.x;
  int stride = gridDim.x * blockDim.x;
  // The loop's test is also the guard: a thread with no element never enters.
  for (int i = first; i < n; i += stride) y[i] += x[i];
}
