// The full blocks in one launch, and the ragged block in another.
__global__ void saxpy(float alpha, const float* x, float* y, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) y[i] = alpha * x[i] + y[i];
}

void launch_saxpy(float alpha, const float* x, float* y, int n, int threads_per_block) {
  int full = n / threads_per_block;
  int done = full * threads_per_block;
  if (full > 0) saxpy<<<full, threads_per_block>>>(alpha, x, y, done);
  if (done < n) saxpy<<<1, threads_per_block>>>(alpha, x + done, y + done, n - done);
}
