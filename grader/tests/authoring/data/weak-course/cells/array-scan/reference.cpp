void reference(In<int> in, Out<int> out, int n) {
  int total = 0;
  for (int i = 0; i < n; ++i) {
    total += in[i];
    out[i] = total;
  }
}
