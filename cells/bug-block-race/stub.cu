// Find the bug: replace each element with data[i + 1] - data[i]. The last one stays as it is.
//
// Read the lesson:  ./grade lesson bug-block-race
// Check your work:  ./grade check bug-block-race

constexpr int kBlockSize = 256;

// TODO: this program often gives the right output on a GPU, and is wrong. Mend it.
__global__ void differences(float* data, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  float step = 0.0f;
  if (i + 1 < n) step = data[i + 1] - data[i];
  __syncthreads();
  if (i + 1 < n) data[i] = step;
}

// The grader calls this function. scratch has room for n floats on the GPU, if you want it.
void launch_differences(float* data, float* scratch, int n) {
  if (n == 0) return;

  int blocks = (n + kBlockSize - 1) / kBlockSize;
  differences<<<blocks, kBlockSize>>>(data, n);
}
