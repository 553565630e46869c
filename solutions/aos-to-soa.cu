// A struct of arrays: turn an array of structs into one array for each field.

struct Particle {
  float x, y, z, mass;
};

// `fields` has 4 * n floats: every x, then every y, then every z, then every mass.
__global__ void to_arrays(const Particle* particles, float* fields, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;

  // In each of these stores, the lanes of a warp write 32 floats side by side.
  Particle particle = particles[i];
  fields[i] = particle.x;
  fields[n + i] = particle.y;
  fields[2 * n + i] = particle.z;
  fields[3 * n + i] = particle.mass;
}
