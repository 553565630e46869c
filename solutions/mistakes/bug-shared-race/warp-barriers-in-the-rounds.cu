// Draws: race "spans several warps"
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
    __syncwarp();
    ring[t] = mean;
    __syncwarp();
  }
  out[i] = ring[t];
}
