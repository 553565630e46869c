void reference(In<float> in, Out<float> out, int rows, int cols) {
  for (int row = 0; row < rows; ++row) {
    const int start = row * cols;
    Real peak = in[start], sum = 0;
    for (int c = 0; c < cols; ++c) peak = max(peak, in[start + c]);
    for (int c = 0; c < cols; ++c) sum += exp(in[start + c] - peak);
    for (int c = 0; c < cols; ++c) {
      if (out.wanted(start + c)) out[start + c] = exp(in[start + c] - peak) / sum;
    }
  }
}
