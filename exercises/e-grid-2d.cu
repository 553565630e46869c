// A grid in two dimensions: mirror an image, left to right.
//
// Rows have width pixels, and lie pitch elements apart. The grader launches a 2-D grid that
// covers the image, with x along a row.
//
// Read the lesson:  ./grade lesson e
// Check your work:  ./grade check e

__global__ void mirror(const float* in, float* out, int width, int height, int pitch) {
  // TODO: find this thread's column and row, and write its pixel, if it has one.
}
