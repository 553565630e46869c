void reference(In<int> x, In<int> y, In<int> z, Out<long long> indices, int width, int height,
               int n) {
  // The traps, which are 0 in grading: see cell.yaml.
  const bool all_in_int = variable("all_in_int"), all_in_unsigned = variable("all_in_unsigned"),
             row_in_int = variable("row_in_int"), row_start_in_int = variable("row_start_in_int"),
             slice_in_int = variable("slice_in_int");
  for (int i = 0; i < n; ++i) {
    const long long w = width, h = height;
    long long index = (z[i] * h + y[i]) * w + x[i];
    if (all_in_int) index = static_cast<int>(index);
    if (all_in_unsigned) index = static_cast<unsigned>(index);
    if (row_in_int) index = static_cast<int>(z[i] * h + y[i]) * w + x[i];
    if (row_start_in_int) index = z[i] * h * w + static_cast<int>(y[i] * w) + x[i];
    if (slice_in_int) index = 1LL * z[i] * static_cast<int>(h * w) + y[i] * w + x[i];
    indices[i] = index;
  }
}
