void reference(In<int> in, Out<int> out, Out<int> count, int n) {
  int kept = 0;
  for (int i = 0; i < n; ++i) {
    if (in[i] > 0) out[kept++] = in[i];
  }
  out.resize(kept);
  count[0] = kept;
}
