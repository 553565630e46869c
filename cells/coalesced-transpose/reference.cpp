void reference(In<float> in, Out<float> out, int width, int height) {
  for (int x = 0; x < width; ++x) {
    for (int y = 0; y < height; ++y) {
      if (out.wanted(x * height + y)) out[x * height + y] = in[y * width + x];
    }
  }
}
