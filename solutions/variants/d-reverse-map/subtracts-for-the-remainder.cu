// Unsigned arithmetic, and the remainder from the quotient that it has just stored.
__global__ void reverse_map(const int* global_index, int* block, int* thread, int block_size,
                            int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;

  unsigned index = global_index[i];
  block[i] = index / static_cast<unsigned>(block_size);
  thread[i] = index - block[i] * block_size;
}
