void reference(In<float> in, Out<float> out, int width, int height) {
  bool turned = variable("tiles_not_turned") == 0;
  for (int x = 0; x < width; ++x) {
    for (int y = 0; y < height; ++y) {
      int shift = turned ? 0 : x % 32 - y % 32;
      if (out.wanted(x * height + y)) out[x * height + y] = in[(y + shift) * width + x - shift];
    }
  }
}
