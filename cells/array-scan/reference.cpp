void reference(In<int> in, Out<int> out, int n) {
  // Two traps, which are 0 in grading: see cell.yaml.
  const bool no_offsets = variable("no_offsets"), unscanned_totals = variable("unscanned_totals");
  int total = 0, own_block = 0;
  for (int i = 0; i < n; ++i) {
    if (i % 256 == 0) {
      if (no_offsets) total = 0;
      if (unscanned_totals) total = own_block;
      own_block = 0;
    }
    own_block += in[i];
    total += in[i];
    out[i] = total;
  }
}
