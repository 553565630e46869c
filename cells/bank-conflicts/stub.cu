// Bank conflicts: transpose a matrix through a tile whose columns cross all 32 banks.
//
// Read the lesson:  ./grade lesson bank-conflicts
// Check your work:  ./grade check bank-conflicts
// Time it on a GPU: ./grade bench bank-conflicts

// A block moves a tile of 32 x 32 elements, with 32 x 8 threads.
__global__ void transpose(const float* in, float* out, int width, int height) {
  // TODO: copy this block's tile of `in` to shared memory, row by row.
  // TODO: write the tile's columns as rows of `out`, with no bank conflicts.
}
