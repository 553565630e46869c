// Matmul in registers: c (m x n) = a (m x k) b (k x n), all row-major.
//
// Read the lesson:  ./grade lesson register-tiled-matmul
// Check your work:  ./grade check register-tiled-matmul
// Time it on a GPU: ./grade bench register-tiled-matmul

// A block has 16 x 16 threads, each with 8 x 8 elements of c, which makes a tile of 128 x 128.
// A round covers 32 steps along k.
[[maybe_unused]] constexpr int kSide = 16, kPatch = 8, kTile = 128, kDepth = 32;

// The block copies the part of a matrix whose corner is at (top, left), with zeros outside it.
template <int kRows, int kColumns>
__device__ void load_tile(float (&tile)[kRows][kColumns], const float* matrix, int rows,
                          int columns, int top, int left) {
  int thread = threadIdx.y * kSide + threadIdx.x;
  int column = thread % kColumns;
#pragma unroll
  for (int step = 0; step < kRows; step += kSide * kSide / kColumns) {
    int row = step + thread / kColumns;
    bool inside = top + row < rows && left + column < columns;
    tile[row][column] = inside ? matrix[(top + row) * columns + left + column] : 0.0f;
  }
}

// The bounds keep a thread to 128 registers, so that one block can compute while another loads.
__global__ void __launch_bounds__(256, 2)
    register_tiled_matmul(const float* a, const float* b, float* c, int m, int k, int n) {
  // TODO: in each round, load a kTile x kDepth tile of a and a kDepth x kTile tile of b,
  // and add their products to this thread's patch of sums.

  // TODO: store the sums that lie inside c.
}
