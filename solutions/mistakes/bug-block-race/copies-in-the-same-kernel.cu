// Draws: race "moves the race from data to scratch"
constexpr int kBlockSize = 256;

__global__ void differences(float* before, float* data, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) before[i] = data[i];
  __syncthreads();
  if (i + 1 < n) data[i] = before[i + 1] - before[i];
}

void launch_differences(float* data, float* scratch, int n) {
  if (n == 0) return;

  int blocks = (n + kBlockSize - 1) / kBlockSize;
  differences<<<blocks, kBlockSize>>>(scratch, data, n);
}
