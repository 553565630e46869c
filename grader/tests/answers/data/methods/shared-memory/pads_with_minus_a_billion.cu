// expect: wrong-output
// Scores can be lower.
__global__ void rank_in_group(const int* scores, int* ranks, int n) {
  extern __shared__ int group[];
  int first = blockIdx.x * blockDim.x;
  int members = min(blockDim.x, n - first);
  int t = threadIdx.x;

  group[t] = t < members ? scores[first + t] : -1000000000;
  __syncthreads();

  if (t >= members) return;
  int higher = 0;
  for (int other = 0; other < blockDim.x; ++other) {
    if (group[other] > group[t]) ++higher;
  }
  ranks[first + t] = higher;
}

void launch_rank(const int* scores, int* ranks, int n, int group_size) {
  if (n == 0) return;

  int blocks = (n + group_size - 1) / group_size;
  size_t shared_bytes = group_size * sizeof(int);
  rank_in_group<<<blocks, group_size, shared_bytes>>>(scores, ranks, n);
}
