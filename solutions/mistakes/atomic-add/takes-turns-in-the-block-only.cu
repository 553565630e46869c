// Draws: race "count"
__global__ void count_passes(const int* scores, int pass_mark, int* count, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  for (int turn = 0; turn < blockDim.x; ++turn) {
    if (turn == threadIdx.x && i < n && scores[i] >= pass_mark) *count += 1;
    __syncthreads();
  }
}
