// Draws: race "still clears the totals"
constexpr int kBlockSize = 256;

__global__ void tally(const int* votes, int* totals, int n, int candidates) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  for (int j = i; j < candidates; j += gridDim.x * blockDim.x) totals[j] = 0;
  __syncthreads();
  if (i < n) atomicAdd(&totals[votes[i]], 1);
}

void count_votes(const int* votes, int* totals, int n, int candidates) {
  size_t bytes = candidates * sizeof(int);
  int* device_totals;
  cudaMalloc(&device_totals, bytes);

  int blocks = n / kBlockSize + 1;
  tally<<<blocks, kBlockSize>>>(votes, device_totals, n, candidates);

  cudaMemcpy(totals, device_totals, bytes, cudaMemcpyDeviceToHost);
  cudaFree(device_totals);
}
