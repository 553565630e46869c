// Draws: wrong-output "block[0]" "own blockDim.x"
__global__ void reverse_map(const int* global_index, int* block, int* thread, int block_size,
                            int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;

  int index = global_index[i];
  block[i] = index / blockDim.x;
  thread[i] = index % blockDim.x;
}
