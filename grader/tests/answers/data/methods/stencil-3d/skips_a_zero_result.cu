// expect: wrong-output
// Stores a result only if it is not zero.
__global__ void laplacian(const float* in, float* out, int width, int height, int depth) {
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  auto at = [&](int a, int b, int z) {
    return a >= 0 && a < width && b >= 0 && b < height && z >= 0 && z < depth
               ? in[((size_t)z * height + b) * width + a]
               : 0.f;
  };
  if (x >= width || y >= height) return;
  float p = 0, h = at(x, y, 0);
  for (int z = 0; z < depth; z++) {
    float a = at(x, y, z + 1),
          v = p + a + at(x - 1, y, z) + at(x + 1, y, z) + at(x, y - 1, z) + at(x, y + 1, z) - 6 * h;
    if (v != 0) out[(z * height + y) * width + x] = v;
    p = h;
    h = a;
  }
}
