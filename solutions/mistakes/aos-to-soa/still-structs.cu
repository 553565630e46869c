// Draws: wrong-output "still lie side by side"
struct Particle {
  float x, y, z, mass;
};

__global__ void to_arrays(const Particle* particles, float* fields, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;

  Particle particle = particles[i];
  fields[4 * i] = particle.x;
  fields[4 * i + 1] = particle.y;
  fields[4 * i + 2] = particle.z;
  fields[4 * i + 3] = particle.mass;
}
