void reference(In<float> in, Out<float> out, int width, int height, In<float> weights) {
  for (int y = 0; y < height; ++y) {
    for (int x = 0; x < width; ++x) {
      Real sum = 0;
      for (int row = max(y - 2, 0); row <= min(y + 2, height - 1); ++row) {
        for (int column = max(x - 2, 0); column <= min(x + 2, width - 1); ++column) {
          sum += weights[(row - y + 2) * 5 + column - x + 2] * in[row * width + column];
        }
      }
      out[y * width + x] = sum;
    }
  }
}
