// Draws: rule "own bins"
__global__ void histogram(const unsigned char* bytes, int* bins, int n) {
  int stride = gridDim.x * blockDim.x;
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += stride) {
    atomicAdd(&bins[bytes[i]], 1);
  }
}
