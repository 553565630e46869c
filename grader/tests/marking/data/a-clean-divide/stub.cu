// The clean divide: c = a + b, with one thread for each element.
//
// The grader launches this kernel with exactly n threads, in blocks of equal size.
//
// Read the lesson:  ./grade lesson a
// Check your work:  ./grade check a

__global__ void vector_add(const float* a, const float* b, float* c, int n) {
  // TODO: work out which element belongs to this thread, and compute it.
}
