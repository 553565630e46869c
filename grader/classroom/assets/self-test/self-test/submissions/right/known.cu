__global__ void twice(const float* in, float* out, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) out[i] = 2 * in[i];
}

void launch_twice(const float* in, float* out, int n) { twice<<<(n + 31) / 32, 32>>>(in, out, n); }
