void reference(In<int> x, Out<int> where, int rows, int cols) {
  for (int row = 0; row < rows; ++row) {
    for (int col = 0; col < cols; ++col) {
      if (x[row * cols + col] > x[row * cols + where[row]]) where[row] = col;
    }
  }
}

void check(In<int> x, Got<int> where, int rows, int cols) {
  for (int row = 0; row < rows; ++row) {
    const int col = where[row], most = x[row * cols + where.expected(row)];
    require(col >= 0 && col < cols, "where[%d] is %d, which is no column", row, col);
    require(x[row * cols + col] == most, "row %d has no %d in column %d", row, most, col);
  }
}
