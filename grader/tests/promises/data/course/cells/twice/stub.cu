// out = in + offset, with one thread for each element.
//
// Read the lesson:  ./grade lesson twice
// Check your work:  ./grade check twice

__global__ void add_offset(const float* in, float* out, float offset, int n) {
  // TODO: compute this thread's element, if it has one.
}
