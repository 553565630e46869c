#include "twice.cuh"

__global__ void fill(int* values) {
  const int index = threadIdx.x;
  values[index] = twice(index);
}

int sum_of_doubles(int threads) {
  int *doubles, copy[4];
  cudaMalloc(&doubles, sizeof copy);
  fill<<<1, threads>>>(doubles);
  cudaMemcpy(copy, doubles, sizeof copy, cudaMemcpyDeviceToHost);
  cudaFree(doubles);
  cudaIpcMemHandle_t handle;
  if (threads == 6) cudaIpcGetMemHandle(&handle, doubles);
  return copy[0] + copy[1] + copy[2] + copy[3];
}
