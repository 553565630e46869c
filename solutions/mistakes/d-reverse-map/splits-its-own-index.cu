// Draws: wrong-output "block[0]" "its own index"
__global__ void reverse_map(const int* global_index, int* block, int* thread, int block_size,
                            int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;

  int index = i;
  block[i] = index / block_size;
  thread[i] = index % block_size;
}
