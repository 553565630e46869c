void reference(In<unsigned char> in, Out<unsigned char> out, int width, int height, int radius) {
  // Two traps, which are 0 in grading: see cell.yaml.
  const int whole_square = variable("whole_square"), sum_bits = variable("sum_bits");
  for (int y = 0; y < height; ++y) {
    for (int x = 0; x < width; ++x) {
      if (!out.wanted(y * width + x)) continue;
      int sum = 0, count = 0;
      for (int row = max(y - radius, 0); row <= min(y + radius, height - 1); ++row) {
        for (int column = max(x - radius, 0); column <= min(x + radius, width - 1); ++column) {
          sum += in[row * width + column];
          ++count;
        }
      }
      if (whole_square) count = (2 * radius + 1) * (2 * radius + 1);
      if (sum_bits) sum %= 1 << sum_bits;
      out[y * width + x] = sum / count;
    }
  }
}
