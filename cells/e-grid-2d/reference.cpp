void reference(In<float> in, Out<float> out, int width, int height, int pitch) {
  for (int row = 0; row < height; ++row) {
    for (int column = 0; column < width; ++column) {
      out[row * pitch + column] = in[row * pitch + (width - 1 - column)];
    }
  }
}
