// Draws: uninitialized "no halo"
constexpr int kBlockSize = 256;
constexpr int kWindow = 8;
constexpr int kHalo = kWindow - 1;

__global__ void window_sum(const float* in, float* out, int n) {
  __shared__ float tile[kBlockSize + kHalo];
  int t = threadIdx.x;
  int i = blockIdx.x * kBlockSize + t;

  int inputs = n + kHalo;
  if (i < inputs) tile[t] = in[i];
  __syncthreads();

  if (i >= n) return;
  float sum = 0.0f;
  for (int offset = 0; offset < kWindow; ++offset) sum += tile[t + offset];
  out[i] = sum;
}
