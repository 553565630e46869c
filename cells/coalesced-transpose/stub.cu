// A coalesced transpose: turn rows into columns, but read and write along rows.
//
// Read the lesson:  ./grade lesson coalesced-transpose
// Check your work:  ./grade check coalesced-transpose
// Time it on a GPU: ./grade bench coalesced-transpose

// A block moves a tile of 32 x 32 elements, with 32 x 8 threads.
__global__ void transpose(const float* in, float* out, int width, int height) {
  // TODO: copy this block's tile to shared memory. Then write its columns as rows of `out`.
}
