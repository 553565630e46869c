// expect: uninitialized|wrong-output
// With no votes, the totals are still zeros.
constexpr int kBlockSize = 256;
__global__ void tally(const int* votes, int* totals, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) atomicAdd(&totals[votes[i]], 1);
}
void count_votes(const int* votes, int* totals, int n, int candidates) {
  size_t bytes = candidates * sizeof(int);
  int* device_totals;
  cudaMalloc(&device_totals, bytes);
  if (n > 0) cudaMemset(device_totals, 0, bytes);
  int blocks = (n + kBlockSize - 1) / kBlockSize;
  if (n > 0) tally<<<blocks, kBlockSize>>>(votes, device_totals, n);
  cudaMemcpy(totals, device_totals, bytes, cudaMemcpyDeviceToHost);
  cudaFree(device_totals);
}
