// expect: pass
// A capped grid that loops is still parallel.
constexpr int kBlockSize = 256;
__global__ void tally(const int* votes, int* totals, int n) {
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x)
    atomicAdd(&totals[votes[i]], 1);
}
void count_votes(const int* votes, int* totals, int n, int candidates) {
  size_t bytes = candidates * sizeof(int);
  int* device_totals;
  cudaMalloc(&device_totals, bytes);
  cudaMemset(device_totals, 0, bytes);
  int blocks = (n + kBlockSize - 1) / kBlockSize;
  if (n > 0) tally<<<min(blocks, 128), kBlockSize>>>(votes, device_totals, n);
  cudaMemcpy(totals, device_totals, bytes, cudaMemcpyDeviceToHost);
  cudaFree(device_totals);
}
