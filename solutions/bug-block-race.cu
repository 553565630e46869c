// Replace each element with data[i + 1] - data[i]. The last one stays as it is.

constexpr int kBlockSize = 256;

// No thread writes what another reads, so the blocks may run in any order.
__global__ void differences(const float* before, float* data, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i + 1 < n) data[i] = before[i + 1] - before[i];
}

void launch_differences(float* data, float* scratch, int n) {
  if (n == 0) return;

  // The copy is finished before the kernel starts.
  cudaMemcpy(scratch, data, n * sizeof(float), cudaMemcpyDeviceToDevice);
  int blocks = (n + kBlockSize - 1) / kBlockSize;
  differences<<<blocks, kBlockSize>>>(scratch, data, n);
}
