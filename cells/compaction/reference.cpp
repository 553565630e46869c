void reference(In<int> in, Out<int> out, Out<int> count, int n) {
  int least = variable("keeps_zeros") != 0 ? 0 : 1;
  int kept = 0;
  for (int i = 0; i < n; ++i) {
    if (in[i] >= least) out[kept++] = in[i];
  }
  out.resize(kept);
  count[0] = kept;
}
