void reference(In<float> a, In<float> b, Out<float> c, int m, int k, int n) {
  int step = variable("whole_steps_of");
  int terms = step == 0 ? k : k - k % step;
  for (int row = 0; row < m; ++row) {
    for (int column = 0; column < n; ++column) {
      if (!c.wanted(row * n + column)) continue;
      Real sum = 0;
      for (int j = 0; j < terms; ++j) sum = sum + a[row * k + j] * b[j * n + column];
      c[row * n + column] = sum;
    }
  }
}
