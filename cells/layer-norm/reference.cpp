void reference(In<float> in, In<float> scale, In<float> shift, Out<float> out, int cols,
               Real epsilon) {
  const int rows = variable("rows");
  const int one_less = variable("one_less");  // A trap: see cell.yaml.
  for (int row = 0; row < rows; ++row) {
    const int start = row * cols;
    Real sum = 0, squares = 0;
    for (int c = 0; c < cols; ++c) sum += in[start + c];
    const Real mean = sum / cols;
    for (int c = 0; c < cols; ++c) squares += (in[start + c] - mean) * (in[start + c] - mean);
    const Real factor = rsqrt(squares / (cols - one_less) + epsilon);
    for (int c = 0; c < cols; ++c) {
      if (!out.wanted(start + c)) continue;
      out[start + c] = (in[start + c] - mean) * factor * scale[c] + shift[c];
    }
  }
}
