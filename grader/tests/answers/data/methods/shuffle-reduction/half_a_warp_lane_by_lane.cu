// expect: rule
// says: one by one
// One shuffle joins the halves of a warp, and fifteen more collect the lanes of a half.
__global__ void sum(const float* in, float* total, int n) {
  __shared__ float warp_sums[8];
  int t = threadIdx.x;
  float own = 0;
  for (int i = blockIdx.x * 256 + t; i < n; i += gridDim.x * 256) own += in[i];
  own += __shfl_down_sync(~0u, own, 16);
  float value = own;
  for (int lane = 1; lane < 16; ++lane) value += __shfl_sync(~0u, own, lane);
  if (t % 32 == 0) warp_sums[t / 32] = value;
  __syncthreads();
  if (t >= 32) return;
  value = t < 8 ? warp_sums[t] : 0.0f;
  for (int distance = 4; distance > 0; distance /= 2) value += __shfl_down_sync(~0u, value, distance);
  if (t == 0) atomicAdd(total, value);
}
