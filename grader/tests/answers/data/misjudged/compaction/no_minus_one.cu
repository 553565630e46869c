// expect: wrong-output|out-of-bounds
// says: Is a - 1 missing?
__device__ int prefix(int v) {
  __shared__ int s[256];
  int t = threadIdx.x;
  for (int d = 1; d < 256; d *= 2) { s[t] = v; __syncthreads(); if (t >= d) v += s[t - d]; __syncthreads(); }
  return v;
}
__global__ void keep_positive(const int* in, int* out, int* count, int n) {
  __shared__ int base;
  int i = blockIdx.x * 256 + threadIdx.x;
  int v = i < n ? in[i] : 0;
  int p = prefix(v > 0);
  if (threadIdx.x == 255) base = atomicAdd(count, p);
  __syncthreads();
  if (v > 0) out[base + p] = v;
}
