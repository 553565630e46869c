// Even and odd threads have bins of their own, and empty bins are not merged.
constexpr int kBins = 256;

__global__ void histogram(const unsigned char* bytes, int* bins, int n) {
  __shared__ int block_bins[2 * kBins];
  for (int bin = threadIdx.x; bin < 2 * kBins; bin += blockDim.x) block_bins[bin] = 0;
  __syncthreads();

  int stride = gridDim.x * blockDim.x;
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += stride) {
    atomicAdd(&block_bins[threadIdx.x % 2 * kBins + bytes[i]], 1);
  }
  __syncthreads();

  for (int bin = threadIdx.x; bin < kBins; bin += blockDim.x) {
    int count = block_bins[bin] + block_bins[kBins + bin];
    if (count > 0) atomicAdd(&bins[bin], count);
  }
}
