// Draws: race "runs" "one copy"
constexpr int kTerms = 4;

__constant__ float coefficients[kTerms];

__device__ int runs;

__global__ void evaluate(const float* x, float* y, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  ++runs;
  if (i >= n) return;

  float sum = 0.0f;
  for (int term = kTerms - 1; term >= 0; --term) sum = sum * x[i] + coefficients[term];
  y[i] = sum;
}
