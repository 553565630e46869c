// Tiled matrix multiplication: c (m by n) = a (m by k) times b (k by n), all stored row by row.
//
// The grader covers c with blocks of 16 by 16 threads: x along its columns, y along its rows.
// It also gives 4 KB of dynamic shared memory, which you do not have to use.
//
// Read the lesson:  ./grade lesson tiled-matmul
// Check your work:  ./grade check tiled-matmul

__global__ void tiled_matmul(const float* a, const float* b, float* c, int m, int k, int n) {
  // TODO: walk along k, one pair of shared tiles at a time, and add up this thread's element of c.
}
