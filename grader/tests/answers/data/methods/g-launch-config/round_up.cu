// expect: invalid-launch
// One block of (n / 32 + 1) warps for n <= 1024: 1056 threads at n = 1024.
__global__ void square(const float* in, float* out, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) out[i] = in[i] * in[i];
}
void launch_square(const float* in, float* out, int n) {
  if (n == 0) return;
  int threads = n <= 1024 ? (n / 32 + 1) * 32 : 256;
  square<<<(n + threads - 1) / threads, threads>>>(in, out, n);
}
