// expect: rule
// says: no loop
// Coalesced, but only one warp works.
__global__ void count_passes(const int* scores, int pass_mark, int* count, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= min(32, blockDim.x)) return;
  for (; i < n; i += min(32, blockDim.x))
    if (scores[i] >= pass_mark) atomicAdd(count, 1);
}
