void reference(Real alpha, In<float> x, Out<float> y, int n, int threads_per_block) {
  for (int i = 0; i < n; ++i) y[i] = alpha * x[i] + y[i];
}
