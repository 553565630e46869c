// A sparse matrix: multiply a matrix in CSR form by a vector, with a warp for each row.
//
// The grader launches blocks of 32 x 4 threads, with a warp for each row.
//
// Read the lesson:  ./grade lesson spmv-csr
// Check your work:  ./grade check spmv-csr

constexpr int kWarpSize = 32;
constexpr unsigned kAllLanes = 0xffffffff;

// Every lane gets the sum of `value` over the warp. All 32 lanes must call it.
__device__ float warp_sum(float value) {
  for (int bit = kWarpSize / 2; bit > 0; bit /= 2) {
    value += __shfl_xor_sync(kAllLanes, value, bit);
  }
  return value;
}

__global__ void spmv(const int* row_starts, const int* columns, const float* values, const float* x,
                     float* y, int rows) {
  // TODO: share the entries of this warp's row among its lanes, and store their sum in y.
}
