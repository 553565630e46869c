// Draws: rule "no loop is needed"
__global__ void reverse_map(const int* global_index, int* block, int* thread, int block_size,
                            int n) {
  if (blockIdx.x != 0 || threadIdx.x != 0) return;
  for (int i = 0; i < n; ++i) {
    block[i] = global_index[i] / block_size;
    thread[i] = global_index[i] % block_size;
  }
}
