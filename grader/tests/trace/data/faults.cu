// Its first argument chooses the fault.
#include <cassert>
#include <cstdio>
#include <string>

__global__ void overshoot(const int* x, int* y, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  int old = y[i];
  int sum = 0;
  for (int k = 0; k < 3; ++k) {
    sum += x[i + k] + 1;
  }
  y[i] = old + sum;
}

__global__ void chase(int* y, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  int rounds = y[i]++;
  int at = i;
  if (rounds == 0) at += 1;
  if (i == n - 1) y[at + 5] = 0;
}

__global__ void wide(int* y, int width) {
  int row = 70000 + threadIdx.x;
  int at = row * width;
  y[at] = 1;
}

__global__ void neighbour(int* y) {
  __shared__ int tile[64];
  int t = threadIdx.x;
  int mine = 3 * t;
  tile[t] = mine;
  y[t] = tile[63 - t];
}

__global__ void insist(int limit) {
  for (int k = 0; k < 9; ++k) {
    int square = k * k;
    assert(square < limit);
  }
}

__global__ void differ(int* y) {
  int at = 1 << 28;
#ifdef __CUDACC_DEBUG__
  at += 1;
#endif
  y[at] = 1;
}

__global__ void unset(int* y, int n) {
  int sum;
  for (int k = 0; k < n; ++k) sum += y[k];
  y[0] = sum;
}

__global__ void stale(int* y, int n) {
  bool ok = true;
  for (int i = 0; i < 3; ++i) {
    y[n * i] = 1;
    ok = threadIdx.x > i;
    y[1] = ok;
  }
}

int main(int argc, char** argv) {
  const std::string fault = argv[1];
  const int n = argc > 2 ? atoi(argv[2]) : 64;
  int* x;
  int* y;
  cudaMalloc(&x, n * sizeof(int));
  cudaMalloc(&y, n * sizeof(int));
  cudaMemset(x, 0, n * sizeof(int));
  cudaMemset(y, 0, n * sizeof(int));
  printf("once\n");
  if (fault == "overshoot") overshoot<<<n / 32, 32>>>(x, y, n);
  if (fault == "chase") chase<<<n / 32, 32>>>(y, n);
  if (fault == "wide") wide<<<1, 1>>>(y, 40000);
  if (fault == "neighbour") neighbour<<<1, 64>>>(y);
  if (fault == "insist") insist<<<1, 1>>>(20);
  if (fault == "differ") differ<<<1, 1>>>(y);
  if (fault == "unset") unset<<<1, 1>>>(y, 1);
  if (fault == "stale") stale<<<1, 1>>>(y, n);
  cudaDeviceSynchronize();
}
