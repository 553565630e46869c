// Each warp scans by shuffles, and then adds the totals of the warps before it.
constexpr int kBlock = 256;

__device__ int block_scan(int value) {
  __shared__ int warp_totals[kBlock / 32];
  int lane = threadIdx.x % 32, warp = threadIdx.x / 32;
  for (int distance = 1; distance < 32; distance *= 2) {
    int other = __shfl_up_sync(~0u, value, distance);
    if (lane >= distance) value += other;
  }
  if (lane == 31) warp_totals[warp] = value;
  __syncthreads();
  for (int before = 0; before < warp; ++before) value += warp_totals[before];
  return value;
}

__global__ void scan_blocks(const int* in, int* out, int n) {
  int i = blockIdx.x * kBlock + threadIdx.x;
  int total = block_scan(i < n ? in[i] : 0);
  if (i < n) out[i] = total;
}
