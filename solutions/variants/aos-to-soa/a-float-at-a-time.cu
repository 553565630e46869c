// Threads take floats, not particles, so the loads are coalesced too.
struct Particle {
  float x, y, z, mass;
};

__global__ void to_arrays(const Particle* particles, float* fields, int n) {
  const float* floats = reinterpret_cast<const float*>(particles);
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < 4 * n; i += gridDim.x * blockDim.x) {
    fields[i % 4 * n + i / 4] = floats[i];
  }
}
