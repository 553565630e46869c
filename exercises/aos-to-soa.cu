// A struct of arrays: turn an array of structs into one array for each field.
//
// The grader launches at least n threads.
//
// Read the lesson:  ./grade lesson aos-to-soa
// Check your work:  ./grade check aos-to-soa

struct Particle {
  float x, y, z, mass;
};

// `fields` has 4 * n floats: every x, then every y, then every z, then every mass.
__global__ void to_arrays(const Particle* particles, float* fields, int n) {
  // TODO: store each field of this thread's particle in that field's part of `fields`.
}
