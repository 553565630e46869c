void reference(In<unsigned char> in, Out<unsigned char> out, int width, int height, int radius) {
  for (int y = 0; y < height; ++y) {
    for (int x = 0; x < width; ++x) {
      int sum = 0, count = 0;
      for (int row = max(y - radius, 0); row <= min(y + radius, height - 1); ++row) {
        for (int column = max(x - radius, 0); column <= min(x + radius, width - 1); ++column) {
          sum += in[row * width + column];
          ++count;
        }
      }
      out[y * width + x] = sum / count;
    }
  }
}
