// Find the bug: count the votes for each candidate. A vote is a number from 0 to candidates - 1.
//
// Read the lesson:  ./grade lesson bug-zeroed-memory
// Check your work:  ./grade check bug-zeroed-memory

constexpr int kBlockSize = 256;

__global__ void tally(const int* votes, int* totals, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) atomicAdd(&totals[votes[i]], 1);
}

// The grader calls this function. votes is in the GPU's memory, and totals in the host's.
// TODO: it often gives the right output on a GPU, and is wrong. Mend it.
void count_votes(const int* votes, int* totals, int n, int candidates) {
  size_t bytes = candidates * sizeof(int);
  int* device_totals;
  cudaMalloc(&device_totals, bytes);

  int blocks = (n + kBlockSize - 1) / kBlockSize;
  if (n > 0) tally<<<blocks, kBlockSize>>>(votes, device_totals, n);

  cudaMemcpy(totals, device_totals, bytes, cudaMemcpyDeviceToHost);
  cudaFree(device_totals);
}
