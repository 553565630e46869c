// Choosing a launch: out = in * in, for any n of 0 or more.
//
// Read the lesson:  ./grade lesson g
// Check your work:  ./grade check g

__global__ void square(const float* in, float* out, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) out[i] = in[i] * in[i];
}

// The grader calls this function. in and out are already in the GPU's memory.
void launch_square(const float* in, float* out, int n) {
  // TODO: launch square so that no lane is wasted, and no block is wholly idle.
}
