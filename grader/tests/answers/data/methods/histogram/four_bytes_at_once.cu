// expect: pass
// Loads words, and then the tail.
#include <initializer_list>
constexpr int kBins = 256;

__global__ void histogram(const unsigned char* bytes, int* bins, int n) {
  __shared__ int block_bins[kBins];
  for (int bin = threadIdx.x; bin < kBins; bin += blockDim.x) block_bins[bin] = 0;
  __syncthreads();

  int stride = gridDim.x * blockDim.x;
  int first = blockIdx.x * blockDim.x + threadIdx.x;
  for (int i = first; i < n / 4; i += stride) {
    uchar4 four = reinterpret_cast<const uchar4*>(bytes)[i];
    for (int byte : {four.x, four.y, four.z, four.w}) atomicAdd(&block_bins[byte], 1);
  }
  for (int i = n / 4 * 4 + first; i < n; i += stride) atomicAdd(&block_bins[bytes[i]], 1);
  __syncthreads();
  for (int bin = threadIdx.x; bin < kBins; bin += blockDim.x) {
    atomicAdd(&bins[bin], block_bins[bin]);
  }
}
