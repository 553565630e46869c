// expect: pass
// Sixteen elements a round, all loaded before any is stored.
__global__ void __launch_bounds__(1024) accumulate(const float* x, float* y, int n) {
  long long T = gridDim.x * blockDim.x, t = blockIdx.x * blockDim.x + threadIdx.x;
  for (long long i = t; i < n; i += 16 * T) {
    float v[16];
    for (int u = 0; u < 16; ++u) v[u] = i + u * T < n ? x[i + u * T] + y[i + u * T] : 0;
    for (int u = 0; u < 16; ++u)
      if (i + u * T < n) y[i + u * T] = v[u];
  }
}
