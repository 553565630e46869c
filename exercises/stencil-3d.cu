// Marching through a volume: apply a seven-point stencil, with three of the points in registers.
//
// The grader launches a thread for each x and y. Neighbours outside the volume count as 0.
//
// Read the lesson:  ./grade lesson stencil-3d
// Check your work:  ./grade check stencil-3d

__global__ void laplacian(const float* in, float* out, int width, int height, int depth) {
  // TODO: march along z. For each point, add its six neighbours and subtract 6 times the point.
}
