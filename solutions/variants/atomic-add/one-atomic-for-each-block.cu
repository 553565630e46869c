// The block counts at a barrier, and one thread adds its total.
__global__ void count_passes(const int* scores, int pass_mark, int* count, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  int passes = __syncthreads_count(i < n && scores[i] >= pass_mark);
  if (threadIdx.x == 0) atomicAdd(count, passes);
}
