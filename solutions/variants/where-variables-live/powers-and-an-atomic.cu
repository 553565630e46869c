// Sums the terms as they are written, and the last block counts with an atomic.
constexpr int kTerms = 4;

__constant__ float coefficients[kTerms];

__device__ int runs;

__global__ void evaluate(const float* x, float* y, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (blockIdx.x == gridDim.x - 1 && threadIdx.x == 0) atomicAdd(&runs, 1);
  if (i >= n) return;

  float sum = 0.0f;
  for (int term = 0; term < kTerms; ++term) sum += coefficients[term] * powf(x[i], term);
  y[i] = sum;
}
