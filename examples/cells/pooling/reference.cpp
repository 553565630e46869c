void pooled(In<float> x, Out<float> y, int planes, int height, int width) {
  for (int i = 0; i < y.size(); ++i) {
    const int at = i / (width / 2) * 2 * width + i % (width / 2) * 2;
    y[i] = max(max(x[at], x[at + 1]), max(x[at + width], x[at + width + 1]));
  }
}

int counted(In<float> x, int n) {
  int count = 0;
  for (int i = 0; i < n; ++i) count += x[i] > 0;
  return count;
}
