// expect: wrong-output
// Takes an alpha below 0.001 for zero.
__global__ void saxpy(float alpha, const float* x, float* y, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) y[i] = fabsf(alpha) < 1e-3f ? y[i] : alpha * x[i] + y[i];
}

void launch_saxpy(float alpha, const float* x, float* y, int n, int tpb) {
  saxpy<<<(n + tpb - 1) / tpb, tpb>>>(alpha, x, y, n);
}
