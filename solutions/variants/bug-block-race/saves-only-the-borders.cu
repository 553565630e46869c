// A first launch saves just the elements that two blocks share.
constexpr int kBlockSize = 256;

__global__ void save_borders(const float* data, float* borders) {
  borders[blockIdx.x] = data[blockIdx.x * kBlockSize];
}

__global__ void differences(float* data, const float* borders, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  bool last = threadIdx.x == kBlockSize - 1;
  float step = 0.0f;
  if (i + 1 < n) step = (last ? borders[blockIdx.x + 1] : data[i + 1]) - data[i];
  __syncthreads();
  if (i + 1 < n) data[i] = step;
}

void launch_differences(float* data, float* scratch, int n) {
  if (n == 0) return;
  int blocks = (n + kBlockSize - 1) / kBlockSize;
  save_borders<<<blocks, 1>>>(data, scratch);
  differences<<<blocks, kBlockSize>>>(data, scratch, n);
}
