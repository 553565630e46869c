// Draws: wrong-output
__global__ void bright(const uchar3* image, const float* weights, unsigned char* mask, int width,
                       int height) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x >= width || y >= height) return;
  const uchar3 pixel = image[y * width + x];
  const float light = weights[0] * pixel.z + weights[1] * pixel.y + weights[2] * pixel.z;
  mask[y * width + x] = light > 128 ? 255 : 0;
}
