// Draws: rule "parallel"
constexpr int kLargestRing = 256;

__global__ void smooth_rings(const float* in, float* out, int rounds) {
  __shared__ float ring[kLargestRing];
  int t = threadIdx.x;
  int i = blockIdx.x * blockDim.x + t;

  ring[t] = in[i];
  __syncthreads();

  for (int round = 0; t == 0 && round < rounds; ++round) {
    float first = ring[0];
    for (int j = 0; j < blockDim.x; ++j)
      ring[j] = 0.5f * (ring[j] + (j + 1 < blockDim.x ? ring[j + 1] : first));
  }
  __syncthreads();
  out[i] = ring[t];
}
