void reference(In<float> a, In<float> b, Out<float> sums, Out<float> gaps, int n) {
  for (int i = 0; i < n; ++i) {
    sums[i] = a[i] + b[i];
    gaps[i] = a[i] - b[i];
  }
}
