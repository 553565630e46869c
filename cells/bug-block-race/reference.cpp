void reference(Out<float> data, int n) {
  // Going up, an element is overwritten only after its last use.
  for (int i = 0; i < n; ++i) data[i] = i + 1 < n ? data[i + 1] - data[i] : data[i];
}
