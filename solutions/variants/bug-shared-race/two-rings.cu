// Reads one ring and writes the other, so one barrier in each round is enough.
constexpr int kLargestRing = 256;

__global__ void smooth_rings(const float* in, float* out, int rounds) {
  __shared__ float ring[2][kLargestRing];
  int t = threadIdx.x;
  int next = (t + 1) % blockDim.x;
  int i = blockIdx.x * blockDim.x + t;

  ring[0][t] = in[i];
  __syncthreads();

  for (int round = 0; round < rounds; ++round) {
    const float* before = ring[round % 2];
    ring[1 - round % 2][t] = before[t] / 2 + before[next] / 2;
    __syncthreads();
  }
  out[i] = ring[rounds % 2][t];
}
