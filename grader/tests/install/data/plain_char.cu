// An answer to b-ragged-tail that is right only where a plain char is signed, as Arm's is not.
__global__ void saxpy(float alpha, const float* x, float* y, int n, char minus_one) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) y[i] -= minus_one * alpha * x[i];
}

void launch_saxpy(float alpha, const float* x, float* y, int n, int threads_per_block) {
  const char minus_one = -1;
  int blocks = (n + threads_per_block + minus_one) / threads_per_block;
  saxpy<<<blocks, threads_per_block>>>(alpha, x, y, n, minus_one);
}
