// A private histogram: count bytes in shared memory first, so that few atomics reach global memory.
//
// The bins start at zero. Blocks may have any size, and there may be more bytes than threads.
//
// Read the lesson:  ./grade lesson histogram
// Check your work:  ./grade check histogram

// There are 256 bins, one for each value of a byte.
__global__ void histogram(const unsigned char* bytes, int* bins, int n) {
  // TODO: clear the block's own bins, count in them, and add them to `bins`.
}
