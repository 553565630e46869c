void reference(In<float> in, Out<float> total, int n) {
  int stride = max(1, int(variable("only_every")));
  for (int i = 0; i < n; i += stride) total[0] = total[0] + in[i];
}
