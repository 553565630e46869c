__global__ void bright(const uchar3* image, const float* weights, unsigned char* mask, int width,
                       int height) {
  // TODO
}
