// Where variables live: y = c[0] + c[1] x + c[2] x^2 + c[3] x^3, and a count of the launches.

constexpr int kTerms = 4;

// Every thread reads the same values, and no thread changes them.
__constant__ float coefficients[kTerms];

// The kernel writes this, and it outlives the launch.
__device__ int runs;

__global__ void evaluate(const float* x, float* y, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i == 0) ++runs;  // The whole grid has one copy, so only one thread may change it.
  if (i >= n) return;

  // Each thread has its own, in a register.
  float sum = 0.0f;
  for (int term = kTerms - 1; term >= 0; --term) sum = sum * x[i] + coefficients[term];
  y[i] = sum;
}
