// A wrong answer to b-ragged-tail, whose first kernel spoils what its second stores.
__global__ void divide(float* y, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) y[i] = i == 700 ? 1 / float(i - 700) : y[i];
}

__global__ void add(float alpha, const float* x, float* y, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) y[i] += alpha * x[i];
}

void launch_saxpy(float alpha, const float* x, float* y, int n, int threads_per_block) {
  int blocks = (n + threads_per_block - 1) / threads_per_block;
  divide<<<blocks, threads_per_block>>>(y, n);
  add<<<blocks, threads_per_block>>>(alpha, x, y, n);
}
