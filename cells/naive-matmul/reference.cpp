void reference(In<float> a, In<float> b, Out<float> c, int m, int k, int n) {
  const bool b_transposed = variable("b_transposed");  // A trap: see cell.yaml.
  for (int i = 0; i < m * n; ++i) {
    if (!c.wanted(i)) continue;
    int row = i / n, column = i % n;
    Real sum = 0;
    for (int j = 0; j < k; ++j)
      sum = sum + a[row * k + j] * b[b_transposed ? column * k + j : j * n + column];
    c[i] = sum;
  }
}
