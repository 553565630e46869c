void reference(In<float> in, Out<float> out, Real factor, int n) {
  for (int i = 0; i < n; ++i) out[i] = factor * in[i];
}
