// expect: wrong-output
// The difference overflows.
__global__ void count_passes(const int* scores, int pass_mark, int* count, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  if (int(unsigned(scores[i]) - pass_mark) >= 0) atomicAdd(count, 1);
}
