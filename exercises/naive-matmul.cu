// Naive matrix multiplication: c (m by n) = a (m by k) times b (k by n), all stored row by row.
//
// The grader launches a 2-D grid that covers c: x along its columns, y along its rows.
//
// Read the lesson:  ./grade lesson naive-matmul
// Check your work:  ./grade check naive-matmul

__global__ void naive_matmul(const float* a, const float* b, float* c, int m, int k, int n) {
  // TODO: compute this thread's element of c, from a row of a and a column of b.
}
