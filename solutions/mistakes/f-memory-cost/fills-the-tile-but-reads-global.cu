// Draws: rule "about once"
constexpr int kBlockSize = 256;
constexpr int kWindow = 8;
constexpr int kHalo = kWindow - 1;

__global__ void window_sum(const float* in, float* out, int n) {
  __shared__ float tile[kBlockSize + kHalo];
  int t = threadIdx.x;
  int i = blockIdx.x * kBlockSize + t;

  int inputs = n + kHalo;
  if (i < inputs) tile[t] = in[i];
  if (t < kHalo && i + kBlockSize < inputs) tile[t + kBlockSize] = in[i + kBlockSize];
  __syncthreads();

  if (i >= n) return;
  float sum = tile[t];
  for (int offset = 1; offset < kWindow; ++offset) sum += in[i + offset];
  out[i] = sum;
}
