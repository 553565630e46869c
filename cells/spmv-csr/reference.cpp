void reference(In<int> row_starts, In<int> columns, In<float> values, In<float> x, Out<float> y,
               int rows) {
  const bool one_round = variable("one_round");  // A trap: see cell.yaml.
  for (int row = 0; row < rows; ++row) {
    Real sum = 0;
    const int first = row_starts[row];
    const int end = one_round ? min(first + 32, row_starts[row + 1]) : row_starts[row + 1];
    for (int k = first; k < end; ++k) sum += values[k] * x[columns[k]];
    y[row] = sum;
  }
}
