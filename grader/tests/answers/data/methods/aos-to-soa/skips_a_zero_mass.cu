// expect: wrong-output
// Stores a mass only if it is not zero.
struct Particle {
  float x, y, z, mass;
};

__global__ void to_arrays(const Particle* particles, float* fields, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  Particle p = particles[i];
  fields[i] = p.x;
  fields[n + i] = p.y;
  fields[2 * n + i] = p.z;
  if (p.mass != 0.f) fields[3 * n + i] = p.mass;
}
