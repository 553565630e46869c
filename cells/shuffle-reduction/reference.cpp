void reference(In<float> in, Out<float> total, int n) {
  bool odd_ones_lost = variable("last_shuffle_missing") != 0;
  for (int i = 0; i < n; ++i) {
    if (odd_ones_lost && (i % 2 == 1 || i / 32 % 2 == 1)) continue;
    total[0] = total[0] + in[i];
  }
}
