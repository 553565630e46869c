// Each block smooths a ring of values, with one thread for each place.

constexpr int kLargestRing = 256;

__global__ void smooth_rings(const float* in, float* out, int rounds) {
  __shared__ float ring[kLargestRing];
  int t = threadIdx.x;
  int next = (t + 1) % blockDim.x;
  int i = blockIdx.x * blockDim.x + t;

  ring[t] = in[i];
  __syncthreads();

  for (int round = 0; round < rounds; ++round) {
    float mean = 0.5f * (ring[t] + ring[next]);
    __syncthreads();  // Everyone has read the old values before anyone overwrites one.
    ring[t] = mean;
    __syncthreads();  // Everyone has written before the next round reads.
  }
  out[i] = ring[t];
}
