// What the cell computes, with the spec's params in order. A Real carries its own error bound.
void reference(In<float> in, Out<float> out, Real offset, int n) {
  for (int i = 0; i < n; ++i) out[i] = in[i] + offset;
}
