// The smallest block of whole warps for a small n, and powf for the square.
__global__ void square(const float* in, float* out, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) out[i] = powf(in[i], 2.0f);
}

void launch_square(const float* in, float* out, int n) {
  if (n == 0) return;

  int threads = min((n + 31) / 32 * 32, 1024);
  square<<<(n + threads - 1) / threads, threads>>>(in, out, n);
}
