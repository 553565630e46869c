void reference(In<float> in, Out<float> out, int width, int height, int pitch) {
  int mirrored = variable("mirrors_padding") ? pitch : width;  // A trap: see cell.yaml.
  for (int row = 0; row < height; ++row) {
    for (int column = 0; column < width; ++column) {
      out[row * pitch + column] = in[row * pitch + (mirrored - 1 - column)];
    }
  }
}
