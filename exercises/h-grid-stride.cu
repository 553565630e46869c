// The grid-stride loop: y += x, with a grid of any size.
//
// The grader chooses the grid. It may have fewer threads than there are elements, or more.
//
// Read the lesson:  ./grade lesson h
// Check your work:  ./grade check h

__global__ void accumulate(const float* x, float* y, int n) {
  // TODO: start at this thread's global index, and step along by the size of the grid.
}
