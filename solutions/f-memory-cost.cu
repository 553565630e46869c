// The cost of memory: out[i] = in[i] + ... + in[i + 7], read through shared memory.

constexpr int kBlockSize = 256;
constexpr int kWindow = 8;
constexpr int kHalo = kWindow - 1;

__global__ void window_sum(const float* in, float* out, int n) {
  __shared__ float tile[kBlockSize + kHalo];
  int t = threadIdx.x;
  int i = blockIdx.x * kBlockSize + t;

  // A thread with no output may still have an input that its neighbours need.
  int inputs = n + kHalo;
  if (i < inputs) tile[t] = in[i];
  if (t < kHalo && i + kBlockSize < inputs) tile[t + kBlockSize] = in[i + kBlockSize];
  __syncthreads();

  if (i >= n) return;
  float sum = 0.0f;
  for (int offset = 0; offset < kWindow; ++offset) sum += tile[t + offset];
  out[i] = sum;
}
