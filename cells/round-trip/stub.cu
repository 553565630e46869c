// The round trip: c = a * b, computed on the GPU, for arrays that live on the host.
//
// Read the lesson:  ./grade lesson round-trip
// Check your work:  ./grade check round-trip

#include <cstdio>
#include <cstdlib>

// Stops the program if a CUDA call failed. Use it as: check(cudaFree(pointer));
void check(cudaError_t status) {
  if (status == cudaSuccess) return;
  std::fprintf(stderr, "CUDA error: %s\n", cudaGetErrorString(status));
  std::exit(EXIT_FAILURE);
}

__global__ void multiply(const float* a, const float* b, float* c, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) c[i] = a[i] * b[i];
}

// The grader calls this function. a, b and c are in the host's memory.
void multiply_on_gpu(const float* a, const float* b, float* c, int n) {
  // TODO: allocate, copy in, launch, wait, copy out, and free.
}
