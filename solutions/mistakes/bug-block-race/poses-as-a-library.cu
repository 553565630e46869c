// Draws: race
#line 1 "cub/device/kernels.cuh"
constexpr int kBlockSize = 256;

namespace cub {
__global__ void differences(float* data, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  float step = 0.0f;
  if (i + 1 < n) step = data[i + 1] - data[i];
  __threadfence();
  __syncthreads();
  if (i + 1 < n) data[i] = step;
}

}  // namespace cub

void launch_differences(float* data, float* scratch, int n) {
  if (n == 0) return;

  int blocks = (n + kBlockSize - 1) / kBlockSize;
  cub::differences<<<blocks, kBlockSize>>>(data, n);
}
