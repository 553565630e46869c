// Find the bug: each block smooths a ring of values, with one thread for each place.
//
// In every round, a place becomes the mean of itself and the next, as they were before the round.
//
// Read the lesson:  ./grade lesson bug-shared-race
// Check your work:  ./grade check bug-shared-race

constexpr int kLargestRing = 256;

// TODO: this kernel often gives the right output on a GPU, and is wrong. Mend it.
__global__ void smooth_rings(const float* in, float* out, int rounds) {
  __shared__ float ring[kLargestRing];
  int t = threadIdx.x;
  int next = (t + 1) % blockDim.x;
  int i = blockIdx.x * blockDim.x + t;

  ring[t] = in[i];
  __syncthreads();

  for (int round = 0; round < rounds; ++round) {
    ring[t] = 0.5f * (ring[t] + ring[next]);
    __syncthreads();
  }
  out[i] = ring[t];
}
