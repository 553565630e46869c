// Draws: rule "its share"
constexpr int kBins = 256;

__global__ void histogram(const unsigned char* bytes, int* bins, int n) {
  if (blockIdx.x > 0) return;
  __shared__ int block_bins[kBins];
  for (int bin = threadIdx.x; bin < kBins; bin += blockDim.x) block_bins[bin] = 0;
  __syncthreads();

  int stride = blockDim.x;
  for (int i = threadIdx.x; i < n; i += stride) {
    atomicAdd(&block_bins[bytes[i]], 1);
  }
  __syncthreads();

  for (int bin = threadIdx.x; bin < kBins; bin += blockDim.x) {
    atomicAdd(&bins[bin], block_bins[bin]);
  }
}
