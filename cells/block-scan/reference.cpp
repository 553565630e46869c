void reference(In<int> in, Out<int> out, int n) {
  int total = 0;
  for (int i = 0; i < n; ++i) {
    if (i % 256 == 0) total = 0;
    total += in[i];
    out[i] = total;
  }
}
