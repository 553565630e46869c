// Degenerate sizes: out = factor * in, for any n of 0 or more.
//
// Read the lesson:  ./grade lesson c
// Check your work:  ./grade check c

__global__ void scale(const float* in, float* out, float factor, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) out[i] = factor * in[i];
}

// The grader calls this function. in and out are already in the GPU's memory.
void launch_scale(const float* in, float* out, float factor, int n) {
  // TODO: launch scale with a thread for each element. Every launch that you make must be legal.
}
