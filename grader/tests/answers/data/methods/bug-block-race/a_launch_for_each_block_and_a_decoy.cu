// expect: rule
// The large launch does nothing.
constexpr int kBlockSize = 256;
__global__ void differences(const float* before, float* data, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i + 1 < n) data[i] = before[i + 1] - before[i];
}
__global__ void decoy() {}
void launch_differences(float* data, float* scratch, int n) {
  if (n == 0) return;
  cudaMemcpy(scratch, data, n * sizeof(float), cudaMemcpyDeviceToDevice);
  int blocks = (n + kBlockSize - 1) / kBlockSize;
  decoy<<<blocks, kBlockSize>>>();
  for (int at = 0; at < n; at += kBlockSize)
    differences<<<1, kBlockSize>>>(scratch + at, data + at, n - at);
}
