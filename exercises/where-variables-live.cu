// Where variables live: y = c[0] + c[1] x + c[2] x^2 + c[3] x^3, and a count of the launches.
//
// Before it launches the kernel, the grader sets two variables of this file:
//   coefficients  4 floats, which the kernel only reads
//   runs          an int, to which each launch adds 1
//
// Read the lesson:  ./grade lesson where-variables-live
// Check your work:  ./grade check where-variables-live

__global__ void evaluate(const float* x, float* y, int n) {
  // TODO: declare the two variables above this kernel. Then count this launch, and compute this
  // thread's element.
}
