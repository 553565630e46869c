// expect: wrong-output|compile|rule
// %warpid is a slot of the multiprocessor, not the number of the warp in its block.
__global__ void find_warp(int* warp, int* lane, int n) {
  unsigned w;
  asm volatile("mov.u32 %0, %%warpid;" : "=r"(w));
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) {
    lane[i] = threadIdx.x & 31;
    warp[i] = blockIdx.x * ((blockDim.x + 31) / 32) + w;
  }
}
