void reference(In<float> in, In<float> bias_x, In<float> bias_y, In<float> bias_z, Out<float> out,
               int width, int height, int depth) {
  bool z_fastest = variable("z_fastest");  // A trap: see cell.yaml.
  for (int z = 0; z < depth; ++z) {
    for (int y = 0; y < height; ++y) {
      for (int x = 0; x < width; ++x) {
        int i = z_fastest ? (x * height + y) * depth + z : (z * height + y) * width + x;
        out[i] = in[i] + bias_x[x] + bias_y[y] + bias_z[z];
      }
    }
  }
}
