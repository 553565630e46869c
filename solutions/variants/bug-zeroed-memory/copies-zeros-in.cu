// Clears the host's array, and copies it to the device.
constexpr int kBlockSize = 256;

__global__ void tally(const int* votes, int* totals, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) atomicAdd(&totals[votes[i]], 1);
}

void count_votes(const int* votes, int* totals, int n, int candidates) {
  size_t bytes = candidates * sizeof(int);
  int* device_totals;
  cudaMalloc(&device_totals, bytes);
  for (int i = 0; i < candidates; ++i) totals[i] = 0;
  cudaMemcpy(device_totals, totals, bytes, cudaMemcpyHostToDevice);

  int blocks = (n + kBlockSize - 1) / kBlockSize;
  if (n > 0) tally<<<blocks, kBlockSize>>>(votes, device_totals, n);

  cudaMemcpy(totals, device_totals, bytes, cudaMemcpyDeviceToHost);
  cudaFree(device_totals);
}
