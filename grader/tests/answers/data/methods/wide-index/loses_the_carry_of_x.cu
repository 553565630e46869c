// expect: wrong-output
// Adds x in 32 bits whenever the start of the row fits in them.
__global__ void flat_indices(const int* x, const int* y, const int* z, long long* indices,
                             int width, int height, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  long long r = ((long long)z[i] * height + y[i]) * width;
  if (r <= 0xffffffffLL)
    indices[i] = (unsigned)r + (unsigned)x[i];
  else
    indices[i] = r + x[i];
}
