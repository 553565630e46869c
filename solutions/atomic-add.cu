// One at a time: add to *count the number of scores that are at least pass_mark.

__global__ void count_passes(const int* scores, int pass_mark, int* count, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;

  // Load, add and store as one step, so that no other thread can come in between.
  if (scores[i] >= pass_mark) atomicAdd(count, 1);
}
