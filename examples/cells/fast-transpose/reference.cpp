void reference(In<float> in, Out<float> out, int n) {
  for (int i = 0; i < n * n; ++i) {
    if (out.wanted(i)) out[i] = in[i % n * n + i / n];
  }
}
