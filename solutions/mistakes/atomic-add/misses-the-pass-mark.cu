// Draws: wrong-output "count[0]" "scores that equal pass_mark"
__global__ void count_passes(const int* scores, int pass_mark, int* count, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;

  if (scores[i] > pass_mark) atomicAdd(count, 1);
}
