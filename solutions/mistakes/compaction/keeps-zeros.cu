// Draws: wrong-output "zeros have been kept"
constexpr int kBlock = 256;

__device__ int block_scan(int value) {
  __shared__ int sums[kBlock];
  int t = threadIdx.x;
  for (int distance = 1; distance < kBlock; distance *= 2) {
    sums[t] = value;
    __syncthreads();
    if (t >= distance) value += sums[t - distance];
    __syncthreads();
  }
  return value;
}

__global__ void keep_positive(const int* in, int* out, int* count, int n) {
  __shared__ int start;
  int i = blockIdx.x * kBlock + threadIdx.x;
  int value = i < n ? in[i] : 0;
  bool keep = i < n && value >= 0;
  int kept_so_far = block_scan(keep ? 1 : 0);

  if (threadIdx.x == kBlock - 1) start = atomicAdd(count, kept_so_far);
  __syncthreads();

  if (keep) out[start + kept_so_far - 1] = value;
}
