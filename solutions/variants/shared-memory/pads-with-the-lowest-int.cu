// Pads the last group with a score that beats none, and reloads its own score.
#include <climits>

__global__ void rank_in_group(const int* scores, int* ranks, int n) {
  extern __shared__ int group[];
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  group[threadIdx.x] = i < n ? scores[i] : INT_MIN;
  __syncthreads();
  if (i >= n) return;
  int higher = 0;
  for (int step = 1; step < blockDim.x; ++step)
    higher += group[(threadIdx.x + step) % blockDim.x] > scores[i];
  ranks[i] = higher;
}

void launch_rank(const int* scores, int* ranks, int n, int group_size) {
  if (n > 0)
    rank_in_group<<<(n - 1) / group_size + 1, group_size, 4 * group_size>>>(scores, ranks, n);
}
