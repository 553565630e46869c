// Traced for block (1, 1), thread (2, 1). A comment that starts with a brace has what its line leaves
// on each visit, and null for a variable that is left out. One that says "never" is not run.
#include <cuda_fp16.h>

#include <cstdint>
#include <cstdio>

#include "helpers.cuh"

enum Colour { red, green = 5 };
struct Pair {
  int key;
  short halves[2];
};
struct Bits {
  int low : 3;
  unsigned high : 5;
};
__constant__ float weights[2] = {0.5f, 4};

__device__ int factorial(int n) {
  if (n <= 1) return 1;          // {"n": 3} {"n": 2} {"n": 1}
  int r = n * factorial(n - 1);  // {"r": null} {"r": null} {"n": 2, "r": 2} {"n": 3, "r": 6}
  return r;                      // {"r": 2} {"r": 6}
}

__device__ __forceinline__ float twice(float v) {
  float w = v * 2;  // {"v": 1.5, "w": 3, "t": null}
  return w;
}

__global__ void types(int* out, Pair pair, bool flag, short small) {
  int t = threadIdx.y * blockDim.x + threadIdx.x;  // {"t": 6, "flag": true, "small": -3, "under": null}
  unsigned under = 5 - t;                          // {"under": 4294967295}
  int8_t tiny = -5 * t;                            // {"tiny": -30}
  uint8_t byte = 250 + t / 2;                      // {"byte": 253}
  char letter = 'a' + t;                           // {"letter": 103}
  long long far = -(1LL << 40) * t;                // {"far": -6597069766656}
  size_t huge = ~size_t{0} - t;                    // {"huge": 18446744073709551609}
  double third = t / 18.0;                         // {"third": 0.3333333333333333}
  float tenth = t / 60.0f;                         // {"tenth": 0.1}
  float endless = 1 / (tenth - tenth);             // {"endless": "inf"}
  __half half = __float2half(t + 0.5f);            // {"half": 6.5}
  Colour colour = t > 3 ? green : red;             // {"colour": "green"}
  bool inside = t < 7;                             // {"inside": true}
  inside = !inside;                                // {"inside": false}
  float4 quad = make_float4(1, 2, 3, t);           // {"quad": {"x": 1, "y": 2, "z": 3, "w": 6}}
  pair.key += t;                                   // {"pair": {"key": 7, "halves": [2, 3]}}
  int few[3];
  few[1] = t;                  // {"few": [null, 6, null]}
  int* local = few + 1;        // {"local": "few + 1"}
  int* global = out + t;       // {"global": "cells + 6"}
  float weight = weights[1];   // {"weight": 4, "weights": [0.5, 4]}
  Bits bits;
  bits.low = -1, bits.high = t;  // {"bits": {"low": -1, "high": 6}}
  if (t == 99) *global = under + tiny + byte + letter + far + huge + third + endless + colour + inside + *local + weight;
}

__global__ void paths(int n) {
  __shared__ int tile[2][2];
  int t = threadIdx.y * blockDim.x + threadIdx.x;
  int i = blockIdx.y * gridDim.x + blockIdx.x;  // {"i": 3, "n": 2}
  int sum = 0, late;
  for (int k = 0; k < n; ++k) {  // {"k": 0, "sum": 0} {"k": 1, "i": 3} {"k": 2}
    int i = 10 * k + 1;          // {"i": 1} {"i": 11}
    sum += i;                    // {"sum": 1} {"sum": 12}
  }
  int x = i;  // {"x": 3, "k": null, "late": null}
  if (t == 0) {
    x = 2;  // never
  } else {
    late = x + 1;  // {"x": 3, "late": 4}
  }
  while (n > 0) sum += n--;  // {"n": 1, "sum": 14} {"n": 0, "sum": 15} {"n": 0}
  if (t < 3) tile[t / 2][t % 2] = t + 1;
  __syncthreads();  // {"tile": [[1, 2], [3, null]]}
  int unused = t;  // {"unused": 6}
  unused = 2 * t;  // never
  if (sizeof(t) == 1) x += t;
  int a = 1, b = 2;  // {"unused": null, "x": 3}
  exchange(a, b);  // {"a": 1, "b": 2} {"a": 2, "b": 1, "kept": null}
  Total total;
  total.id = 4, total.sum = 0.25;
  total.add(0.5f);
  float doubled = twice(1.5f);
  int product = factorial(i);                          // {"product": null} {"product": 6, "doubled": 3}
  int other = __shfl_xor_sync(0xff, t + product, 1);  // {"other": 13}
  if (t == 99) tile[0][0] = x + late + sum + doubled + other;
}

__global__ void spin(int step) {
  for (int i = 0, rounds = 0; i < 10; i += step) {
    ++rounds;
  }
}

int main(int argc, char** argv) {
  int* cells;
  cudaMalloc(&cells, 64);
  printf("from the host: %d\n", SIZE);
  types<<<dim3(2, 2), dim3(4, 2)>>>(cells, {1, {2, 3}}, true, -3);
  paths<<<dim3(2, 2), dim3(4, 2)>>>(SIZE);
  spin<<<3, 1>>>(argc > 1 ? atoi(argv[1]) : 5);
  cudaDeviceSynchronize();
  cudaFree(cells);
}
