// A grid in three dimensions: out[z][y][x] = in[z][y][x] + bias_x[x] + bias_y[y] + bias_z[z].
//
// The grader launches a 3-D grid that covers the volume: x along the width, y along the height,
// and z along the depth.
//
// Read the lesson:  ./grade lesson i
// Check your work:  ./grade check i

__global__ void add_biases(const float* in, const float* bias_x, const float* bias_y,
                           const float* bias_z, float* out, int width, int height, int depth) {
  // TODO: find this thread's x, y and z, and compute its element, if it has one.
}
