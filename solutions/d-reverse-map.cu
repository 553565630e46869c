// The reverse map: from a global index back to its block and its thread.

__global__ void reverse_map(const int* global_index, int* block, int* thread, int block_size,
                            int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;

  // The index comes from another launch, so divide by its block size, not by blockDim.x.
  int index = global_index[i];
  block[i] = index / block_size;
  thread[i] = index % block_size;
}
