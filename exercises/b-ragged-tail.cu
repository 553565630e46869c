// The ragged tail: y = alpha * x + y, for any n of 1 or more.
//
// Read the lesson:  ./grade lesson b
// Check your work:  ./grade check b

__global__ void saxpy(float alpha, const float* x, float* y, int n) {
  // TODO: compute this thread's element, if it has one.
}

// The grader calls this function. x and y are already in the GPU's memory.
void launch_saxpy(float alpha, const float* x, float* y, int n, int threads_per_block) {
  // TODO: launch saxpy with the fewest blocks of threads_per_block threads that cover n.
}
