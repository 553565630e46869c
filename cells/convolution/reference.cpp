void reference(In<float> in, Out<float> out, int width, int height, In<float> weights) {
  bool transposed = variable("weights_transposed") != 0, flipped = variable("weights_flipped") != 0;
  bool edges_repeated = variable("edges_repeated") != 0;
  for (int y = 0; y < height; ++y) {
    for (int x = 0; x < width; ++x) {
      if (!out.wanted(y * width + x)) continue;
      Real sum = 0;
      for (int r = 0; r < 5; ++r) {
        for (int c = 0; c < 5; ++c) {
          int row = min(max(y + r - 2, 0), height - 1), column = min(max(x + c - 2, 0), width - 1);
          if (!edges_repeated && (row != y + r - 2 || column != x + c - 2)) continue;
          int weight = transposed ? c * 5 + r : r * 5 + c;
          sum += weights[flipped ? 24 - weight : weight] * in[row * width + column];
        }
      }
      out[y * width + x] = sum;
    }
  }
}
