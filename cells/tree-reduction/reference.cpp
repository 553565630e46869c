void reference(In<float> in, Out<float> total, int n) {
  for (int i = 0; i < n; ++i) total[0] = total[0] + in[i];
}
