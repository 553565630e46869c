// A sum by halves: sum an array, with a tree of additions in each block.
//
// *total starts at zero. There may be more elements than threads.
//
// Read the lesson:  ./grade lesson tree-reduction
// Check your work:  ./grade check tree-reduction
// Time it on a GPU: ./grade bench tree-reduction

// A block has 256 threads.
__global__ void sum(const float* in, float* total, int n) {
  // TODO: sum this thread's elements, then the block's sums by halves. Add that to *total.
}
