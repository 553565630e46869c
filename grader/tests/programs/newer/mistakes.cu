// The checks hold for the instructions and the shared memory of 8.0 and 9.0.
constexpr int kWords = 50000;

__global__ void race_past_64_kib(int* out) {
  extern __shared__ int tile[];
  tile[kWords - 64 + threadIdx.x] = threadIdx.x;
  out[threadIdx.x] = tile[kWords - 1 - threadIdx.x];  // <- race
}

__global__ void lanes_missing(int* out) {
  if (threadIdx.x < 16) out[threadIdx.x] = __reduce_add_sync(~0u, 1);  // <- barrier
  __syncthreads();  // <- barrier
}

__global__ void unwritten_term(int* out) {
  __shared__ int terms[32];
  if (threadIdx.x < 31) terms[threadIdx.x] = 1;
  __syncthreads();
  if (__reduce_add_sync(~0u, terms[threadIdx.x]) == 31) out[threadIdx.x] = 1;  // <- uninitialized
}

__global__ void misaligned_vector(float* sums) {
  atomicAdd(reinterpret_cast<float4*>(sums + 2), make_float4(1, 2, 3, 4));  // <- misaligned
}

int main() {
  int* out;
  cudaMalloc(&out, 64 * sizeof *out);
  cudaMemset(out, 0, 64 * sizeof *out);
  const int bytes = kWords * sizeof(int);
  cudaFuncSetAttribute(race_past_64_kib, cudaFuncAttributeMaxDynamicSharedMemorySize, bytes);
  race_past_64_kib<<<1, 64, bytes>>>(out);
  cudaFuncSetAttribute(race_past_64_kib, cudaFuncAttributeMaxDynamicSharedMemorySize, 228 << 10);  // <- api-misuse
  cudaGetLastError();
  unwritten_term<<<1, 32>>>(out);
  lanes_missing<<<1, 32>>>(out);
  misaligned_vector<<<1, 1>>>(reinterpret_cast<float*>(out));
  cudaDeviceSynchronize();
  cudaFree(out);
}
