// expect: rule
// says: one by one
// Thirty-two shuffles, one after another.
constexpr int kWarpSize = 32;
constexpr int kWarps = 8;
constexpr unsigned kAllLanes = 0xffffffff;
__device__ float warp_sum(float value) {
  float own = value;
  for (int lane = 1; lane < 32; ++lane) value += __shfl_sync(kAllLanes, own, lane);
  return value;
}

__global__ void sum(const float* in, float* total, int n) {
  __shared__ float warp_sums[kWarps];
  int lane = threadIdx.x % kWarpSize;
  int warp = threadIdx.x / kWarpSize;
  float partial = 0;
  int stride = gridDim.x * blockDim.x;
#pragma unroll 8
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += stride) partial += in[i];

  partial = warp_sum(partial);
  if (lane == 0) warp_sums[warp] = partial;
  __syncthreads();

  if (warp == 0) {
    partial = warp_sum(lane < kWarps ? warp_sums[lane] : 0.0f);
    if (lane == 0) atomicAdd(total, partial);
  }
}
