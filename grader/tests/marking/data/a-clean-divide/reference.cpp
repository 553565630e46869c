void reference(In<float> a, In<float> b, Out<float> c, int n) {
  for (int i = 0; i < n; ++i) c[i] = a[i] + b[i];
}
