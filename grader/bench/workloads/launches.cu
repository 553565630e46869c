// ./launches THREADS LAUNCHES: the same 1024 counters, however large the grid.
#include <cstdlib>

__global__ void count(int* counters) { atomicAdd(&counters[threadIdx.x], 1); }

int main(int, char** arguments) {
  const int blocks = std::atoi(arguments[1]) / 1024, launches = std::atoi(arguments[2]);
  int* counters;
  cudaMalloc(&counters, 1024 * sizeof(int));
  cudaMemset(counters, 0, 1024 * sizeof(int));
  for (int i = 0; i < launches; ++i) count<<<blocks, 1024>>>(counters);
  return cudaFree(counters);
}
