void reference(In<float> x, Out<float> y, int n, In<float> coefficients, Out<int> runs) {
  runs[0] += 1 + int(variable("extra_runs"));
  for (int i = 0; i < n; ++i) {
    y[i] = coefficients[0] + coefficients[1] * x[i] + coefficients[2] * pow(x[i], Real(2)) +
           coefficients[3] * pow(x[i], Real(3));
  }
}
