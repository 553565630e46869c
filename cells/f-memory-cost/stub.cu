// The cost of memory: out[i] = in[i] + ... + in[i + 7], read through shared memory.
//
// out has n elements, and in has n + 7. The grader launches enough blocks of 256 threads to cover
// out. It also gives 4 KB of dynamic shared memory, which you do not have to use.
//
// Read the lesson:  ./grade lesson f
// Check your work:  ./grade check f

__global__ void window_sum(const float* in, float* out, int n) {
  // TODO: copy the block's inputs to a shared tile, wait, then add up this thread's window.
}
