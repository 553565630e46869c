// Full blocks of 16 by 6, which is three warps, and then the rest in blocks of one warp.
__global__ void square(const float* in, float* out, int n) {
  int i = (blockIdx.x * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
  if (i < n) out[i] = in[i] * in[i];
}

void launch_square(const float* in, float* out, int n) {
  int done = n / 96 * 96;
  if (done > 0) square<<<done / 96, dim3(16, 6)>>>(in, out, done);
  if (done < n) square<<<(n - done + 31) / 32, 32>>>(in + done, out + done, n - done);
}
