void reference(In<int> in, Out<int> out, int n) {
  bool exclusive = variable("exclusive") != 0, last_step = variable("last_step_missing") == 0;
  int total = 0;
  for (int i = 0; i < n; ++i) {
    if (i % 256 == 0) total = 0;
    if (!last_step && i % 256 >= 128) total -= in[i - 128];
    total += in[i];
    out[i] = exclusive ? total - in[i] : total;
  }
}
