// A ballot holds the flags of a warp, and counting its bits scans them.
__global__ void keep_positive(const int* in, int* out, int* count, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  int lane = threadIdx.x % 32;
  int value = i < n ? in[i] : 0;
  unsigned flags = __ballot_sync(~0u, value > 0);
  int start = lane == 0 ? atomicAdd(count, __popc(flags)) : 0;
  start = __shfl_sync(~0u, start, 0);
  if (value > 0) out[start + __popc(flags & ((1u << lane) - 1))] = value;
}
