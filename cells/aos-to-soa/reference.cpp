void reference(In<Particle> particles, Out<float> fields, int n) {
  const bool still_structs = variable("still_structs");  // A trap: see cell.yaml.
  const auto place = [&](int field, int i) {
    return still_structs ? 4 * i + field : field * n + i;
  };
  for (int i = 0; i < n; ++i) {
    fields[place(0, i)] = particles[i].x;
    fields[place(1, i)] = particles[i].y;
    fields[place(2, i)] = particles[i].z;
    fields[place(3, i)] = particles[i].mass;
  }
}
