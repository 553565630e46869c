// Every lane gets its warp's sum, and the warps meet in one shared word.
__global__ void sum(const float* in, float* total, int n) {
  __shared__ float block_sum;
  if (threadIdx.x == 0) block_sum = 0;
  __syncthreads();
  float partial = 0;
  for (int i = blockIdx.x * 256 + threadIdx.x; i < n; i += gridDim.x * 256) partial += in[i];
  for (int bit = 1; bit < 32; bit *= 2) partial += __shfl_xor_sync(~0u, partial, bit);
  if (threadIdx.x % 32 == 31) atomicAdd(&block_sum, partial);
  __syncthreads();
  if (threadIdx.x == 255) atomicAdd(total, block_sum);
}
