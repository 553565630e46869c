// Draws: out-of-bounds
struct Particle {
  float x, y, z, mass;
};

__global__ void to_arrays(const Particle* particles, float* fields, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;

  Particle particle = particles[i];
  fields[i] = particle.x;
  fields[n + i] = particle.y;
  fields[2 * n + i] = particle.z;
  fields[3 * n + i] = particle.mass;
}
