void reference(In<int> x, In<int> y, In<int> z, Out<long long> indices, int width, int height,
               int n) {
  for (int i = 0; i < n; ++i) {
    indices[i] = (static_cast<long long>(z[i]) * height + y[i]) * width + x[i];
  }
}
