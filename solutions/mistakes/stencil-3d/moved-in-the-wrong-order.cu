// Draws: wrong-output "behind = here first"
__global__ void laplacian(const float* in, float* out, int width, int height, int depth) {
  int x = blockIdx.x * blockDim.x + threadIdx.x;
  int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x >= width || y >= height) return;

  int slice = width * height;
  float behind = 0;
  float here = in[y * width + x];
  for (int z = 0; z < depth; ++z) {
    int i = z * slice + y * width + x;
    float ahead = z + 1 < depth ? in[i + slice] : 0.0f;
    float left = x > 0 ? in[i - 1] : 0.0f;
    float right = x + 1 < width ? in[i + 1] : 0.0f;
    float above = y > 0 ? in[i - width] : 0.0f;
    float below = y + 1 < height ? in[i + width] : 0.0f;
    out[i] = left + right + above + below + behind + ahead - 6 * here;

    here = ahead;
    behind = here;
  }
}
