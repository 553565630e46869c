// A double holds every int exactly, and this loop runs at most once.
__global__ void reverse_map(const int* global_index, int* block, int* thread, int block_size,
                            int n) {
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x) {
    double index = global_index[i];
    block[i] = floor(index / block_size);
    thread[i] = fmod(index, static_cast<double>(block_size));
  }
}
