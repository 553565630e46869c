// A cell's host entry, which behaves or misbehaves as `mode` says.
#include <cstdio>
#include <cstdlib>

__global__ void copy(const int *from, int *to) {
  to[threadIdx.x] = from[threadIdx.x] + 1;
  if (threadIdx.x == 0) printf("copied\n");
}

void solve(int *host, int *device, int mode) {
  printf("mode %d\n", mode);
  if (mode == 1) exit(0);  // <- 1 crash
  if (mode == 2) while (true) puts("a line that is printed again and again and again");  // <- 2 timeout
  if (mode == 3) cudaFree(device);  // <- 3 api-misuse
  if (mode == 4) host[4] = 1;  // <- 4 out-of-bounds
  int *staged;
  cudaMalloc(&staged, 16);
  cudaMemcpy(staged, host, 16, cudaMemcpyHostToDevice);
  do copy<<<1, 4>>>(staged, device); while (mode == 5);  // <- 5 timeout
  host[0] = -1;
}
