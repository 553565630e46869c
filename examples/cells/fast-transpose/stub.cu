__global__ void transpose(const float* in, float* out, int n) {
  // TODO
}
