// The reverse map: from a global index back to its block and its thread.
//
// global_index holds n indices from another launch, whose blocks had block_size threads.
// The grader launches this kernel with at least n threads, in blocks of some other size.
//
// Read the lesson:  ./grade lesson d
// Check your work:  ./grade check d

__global__ void reverse_map(const int* global_index, int* block, int* thread, int block_size,
                            int n) {
  // TODO: split this thread's element of global_index into block and thread.
}
