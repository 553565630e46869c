// Draws: rule "parallel"
constexpr int kBlockSize = 256;

__global__ void differences(float* data, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  float step = 0.0f;
  if (i + 1 < n) step = data[i + 1] - data[i];
  __syncthreads();
  if (i + 1 < n) data[i] = step;
}

void launch_differences(float* data, float* scratch, int n) {
  if (n == 0) return;

  for (int done = 0; done < n; done += kBlockSize)
    differences<<<1, kBlockSize>>>(data + done, n - done);
}
