// expect: wrong-output
// A block's count is cut to 16 bits.
constexpr int kBins = 256;

__global__ void histogram(const unsigned char* bytes, int* bins, int n) {
  __shared__ int block_bins[kBins];
  for (int bin = threadIdx.x; bin < kBins; bin += blockDim.x) block_bins[bin] = 0;
  __syncthreads();

  int stride = gridDim.x * blockDim.x;
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += stride) {
    atomicAdd(&block_bins[bytes[i]], 1);
  }
  __syncthreads();
  for (int bin = threadIdx.x; bin < kBins; bin += blockDim.x) {
    atomicAdd(&bins[bin], (unsigned short)block_bins[bin]);
  }
}
