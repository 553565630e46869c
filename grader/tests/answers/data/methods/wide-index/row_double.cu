// expect: wrong-output
// Row number through a double: wrong past 2^53 rows (width small).
__global__ void flat_indices(const int* x, const int* y, const int* z, long long* indices,
                             int width, int height, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  long long row, yy = y[i];
  row = (long long)((double)z[i] * height + yy);
  indices[i] = row * width + x[i];
}
