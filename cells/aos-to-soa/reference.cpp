void reference(In<Particle> particles, Out<float> fields, int n) {
  for (int i = 0; i < n; ++i) {
    fields[i] = particles[i].x;
    fields[n + i] = particles[i].y;
    fields[2 * n + i] = particles[i].z;
    fields[3 * n + i] = particles[i].mass;
  }
}
