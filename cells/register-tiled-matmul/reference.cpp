void reference(In<float> a, In<float> b, Out<float> c, int m, int k, int n) {
  int step = variable("whole_steps_of");
  int terms = step == 0 ? k : k - k % step;
  for (int row = 0; row < m; ++row) {
    for (int column = 0; column < n; ++column) {
      if (!c.wanted(row * n + column)) continue;
      Real sum = 0;
      for (int i = 0; i < terms; ++i) sum = sum + a[row * k + i] * b[i * n + column];
      c[row * n + column] = sum;
    }
  }
}
