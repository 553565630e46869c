// Arm's compilers take a plain char to be unsigned, unless told otherwise.
#include <cstdio>

__global__ void widen(char byte) { printf("device %d\n", byte); }

int main() {
  const char byte = static_cast<char>(0x80);
  widen<<<1, 1>>>(byte);
  cudaDeviceSynchronize();
  std::printf("host %d\n", byte);
}
