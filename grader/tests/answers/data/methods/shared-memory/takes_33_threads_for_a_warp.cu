// expect: race|uninitialized
// Waits only for the warp in blocks of up to 33 threads.
__global__ void rank_in_group(const int* scores, int* ranks, int n) {
  extern __shared__ int g[];
  int t = threadIdx.x, b = blockIdx.x * blockDim.x, m = min((int)blockDim.x, n - b);
  if (t < m) g[t] = scores[b + t];
  if (blockDim.x - 1 > 32)
    __syncthreads();
  else
    __syncwarp();
  if (t < m) {
    int r = 0;
    for (int j = 0; j < m; ++j) r += g[j] > g[t];
    ranks[b + t] = r;
  }
}

void launch_rank(const int* s, int* r, int n, int gs) {
  if (n) rank_in_group<<<(n + gs - 1) / gs, gs, gs * 4>>>(s, r, n);
}
