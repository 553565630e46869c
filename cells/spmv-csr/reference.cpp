void reference(In<int> row_starts, In<int> columns, In<float> values, In<float> x, Out<float> y,
               int rows) {
  for (int row = 0; row < rows; ++row) {
    Real sum = 0;
    for (int k = row_starts[row]; k < row_starts[row + 1]; ++k) sum += values[k] * x[columns[k]];
    y[row] = sum;
  }
}
