void reference(In<float> in, Out<float> out, int n) {
  for (int i = 0; i < n; ++i) {
    if (!out.wanted(i)) continue;
    Real sum = 0;
    for (int offset = 0; offset < 8; ++offset) sum = sum + in[i + offset];
    out[i] = sum;
  }
}
