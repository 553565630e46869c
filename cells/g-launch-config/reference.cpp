void reference(In<float> in, Out<float> out, int n) {
  for (int i = 0; i < n; ++i) {
    if (out.wanted(i)) out[i] = in[i] * in[i];
  }
}
