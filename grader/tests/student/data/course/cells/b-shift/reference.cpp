void reference(Out<int> data, int n) {
  for (int i = 0; i < n; ++i) data[i] = data[i] + 1;
}
