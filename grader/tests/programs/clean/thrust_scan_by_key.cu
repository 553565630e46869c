// expect: clean
// CUB's kernel compares a key of its own that it never set.
#include <thrust/execution_policy.h>
#include <thrust/scan.h>

#include <cstdio>

int main() {
  const int n = 5000;
  unsigned *keys, *sums;
  cudaMallocManaged(&keys, n * sizeof(unsigned));
  cudaMallocManaged(&sums, n * sizeof(unsigned));
  for (int i = 0; i < n; i++) keys[i] = i / 7, sums[i] = 1;
  thrust::inclusive_scan_by_key(thrust::device, keys, keys + n, sums, sums);
  cudaDeviceSynchronize();
  bool ok = true;
  for (int i = 0; i < n; i++) ok &= sums[i] == i % 7 + 1;
  puts(ok ? "ok" : "wrong");
  cudaFree(keys);
  cudaFree(sums);
  return !ok;
}
