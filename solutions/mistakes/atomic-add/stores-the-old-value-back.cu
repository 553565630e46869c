// Draws: race "count"
__global__ void count_passes(const int* scores, int pass_mark, int* count, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;

  if (scores[i] >= pass_mark) *count = atomicAdd(count, 1) + 1;
}
