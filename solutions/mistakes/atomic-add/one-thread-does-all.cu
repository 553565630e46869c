// Draws: rule "no loop is needed"
__global__ void count_passes(const int* scores, int pass_mark, int* count, int n) {
  if (blockIdx.x != 0 || threadIdx.x != 0) return;
  int passes = 0;
  for (int i = 0; i < n; ++i) passes += scores[i] >= pass_mark;
  atomicAdd(count, passes);
}
