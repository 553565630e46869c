void reference(In<float> in, Out<float> out, int width, int height, int depth) {
  const auto at = [&](int x, int y, int z) -> Real {
    if (x < 0 || x >= width || y < 0 || y >= height || z < 0 || z >= depth) return 0;
    return in[(z * height + y) * width + x];
  };
  const bool behind_is_here = variable("behind_is_here");  // A trap: see cell.yaml.
  for (int z = 0; z < depth; ++z) {
    for (int y = 0; y < height; ++y) {
      for (int x = 0; x < width; ++x) {
        if (!out.wanted((z * height + y) * width + x)) continue;
        const Real behind = at(x, y, behind_is_here && z > 0 ? z : z - 1);
        out[(z * height + y) * width + x] = at(x - 1, y, z) + at(x + 1, y, z) + at(x, y - 1, z) +
                                            at(x, y + 1, z) + behind + at(x, y, z + 1) -
                                            6 * at(x, y, z);
      }
    }
  }
}
