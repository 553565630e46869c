// Warps and lanes: every thread stores which warp of the grid it is in, and which lane it is.
//
// The grader launches at least n threads, in blocks of any size from 1 to 1024.
//
// Read the lesson:  ./grade lesson warps-and-lanes
// Check your work:  ./grade check warps-and-lanes

__global__ void find_warp(int* warp, int* lane, int n) {
  // TODO: store this thread's warp and lane, if its global index is below n.
}
