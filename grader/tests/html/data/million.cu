// A million threads. Only block 3000 races; every warp reads with a stride and clashes in banks.
constexpr int kBlocks = 4096, kThreads = 256;

__global__ void gather(const float* values, float* results) {
  __shared__ float tile[2 * kThreads];
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  tile[2 * threadIdx.x] = values[2 * i];
  int source = blockIdx.x == 3000 && threadIdx.x == 200 ? 5 : threadIdx.x;
  results[i] = tile[2 * source];
}

int main() {
  float* values;
  float* results;
  cudaMalloc(&values, 2 * kBlocks * kThreads * sizeof(float));
  cudaMalloc(&results, kBlocks * kThreads * sizeof(float));
  cudaMemset(values, 0, 2 * kBlocks * kThreads * sizeof(float));
  gather<<<kBlocks, kThreads>>>(values, results);
  cudaDeviceSynchronize();
  cudaFree(values);
  cudaFree(results);
}
