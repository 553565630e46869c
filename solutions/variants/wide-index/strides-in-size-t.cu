// The strides are wide, so each product is.
__global__ void flat_indices(const int* x, const int* y, const int* z, long long* indices,
                             int width, int height, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;

  size_t row_stride = width;
  size_t slice_stride = row_stride * height;
  indices[i] = z[i] * slice_stride + y[i] * row_stride + x[i];
}
