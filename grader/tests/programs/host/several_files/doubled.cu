#include "steps.h"

// The other file has a kernel of the same name.
static __global__ void step(int *value) { *value *= 2; }

int doubled(int value) {
  int *device;
  cudaMalloc(&device, sizeof value);
  cudaMemcpy(device, &value, sizeof value, cudaMemcpyHostToDevice);
  step<<<1, 1>>>(device);
  cudaMemcpy(&value, device, sizeof value, cudaMemcpyDeviceToHost);
  cudaFree(device);
  return value;
}
