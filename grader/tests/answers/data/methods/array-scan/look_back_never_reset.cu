// expect: wrong-output
// The status words keep their values from the call before.
constexpr int kBlock = 256;  // The threads of a block.
__device__ int block_scan(int value) {
  __shared__ int sums[kBlock];
  int t = threadIdx.x;
  for (int distance = 1; distance < kBlock; distance *= 2) {
    sums[t] = value;
    __syncthreads();
    if (t >= distance) value += sums[t - distance];
    // No thread may overwrite its place while another still has to read it.
    __syncthreads();
  }
  return value;
}

__device__ unsigned long long status[1100];
__global__ void k(const int* in, int* out, unsigned long long* st, int* ticket, int n) {
  __shared__ int id, off;
  int t = threadIdx.x;
  if (!t) id = atomicAdd(ticket, 1);
  __syncthreads();
  int b = id, i = b * 256 + t;
  int v = block_scan(i < n ? in[i] : 0);
  if (t == 255) {
    int p = 0;
    atomicExch(st + b, (b ? 1ull : 2ull) << 32 | (unsigned)v);
    for (int j = b - 1; j >= 0; j--) {
      unsigned long long w;
      do w = atomicAdd(st + j, 0ull);
      while (!(w >> 32));
      p += (int)w;
      if (w >> 32 == 2) break;
    }
    atomicExch(st + b, 2ull << 32 | (unsigned)(p + v));
    off = p;
  }
  __syncthreads();
  if (i < n) out[i] = v + off;
}

void scan(const int* in, int* out, int* totals, int n) {
  if (!n) return;
  int B = (n + 255) / 256;
  unsigned long long* st;
  cudaGetSymbolAddress((void**)&st, status);
  cudaMemset(totals, 0, 4);
  k<<<B, 256>>>(in, out, st, totals, n);
}
