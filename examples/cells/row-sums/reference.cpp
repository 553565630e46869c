void reference(In<float> matrix, int rows, int cols) {
  give("matrix.txt", "%d %d\n", rows, cols);
  for (int row = 0; row < rows; ++row) {
    double sum = 0;
    for (int col = 0; col < cols; ++col) {
      give("matrix.txt", "%.9g\n", matrix[row * cols + col].value);
      sum += matrix[row * cols + col].value;
    }
    expect("sums.txt", "%.9g\n", sum);
  }
  print("%d rows in * ms\n", rows);
}
