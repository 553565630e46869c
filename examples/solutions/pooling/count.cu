#include "pooling.cuh"
#include "support.h"

__global__ void count(const float* x, int n, int* total) {
  const int i = thread_index();
  if (i < n && x[i] > 0) atomicAdd(total, 1);
}

int count_positive(const float* x, int n) {
  int *total, result = 0;
  cudaMalloc(&total, sizeof(int));
  cudaMemset(total, 0, sizeof(int));
  count<<<blocks_for(n, 256), 256>>>(x, n, total);
  cudaMemcpy(&result, total, sizeof(int), cudaMemcpyDeviceToHost);
  cudaFree(total);
  return result;
}
