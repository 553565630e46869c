__global__ void find_maximum(const int* x, int* where, int rows, int cols) {
  // TODO
}
