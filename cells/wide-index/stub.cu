// Past two billion: find flat indices in a volume that is too large for an int.
//
// The grader launches at least n threads. In the volume, x runs fastest and z slowest.
//
// Read the lesson:  ./grade lesson wide-index
// Check your work:  ./grade check wide-index

__global__ void flat_indices(const int* x, const int* y, const int* z, long long* indices,
                             int width, int height, int n) {
  // TODO: store the flat index of this thread's point. No step may overflow.
}
