void squares(const float* x, float* y, int n) {
  // TODO
}
