// Each marked line draws one error, of that kind and with those words. No other line draws any.
#include <cublas_v2.h>
#include <curand.h>

#include <cmath>

constexpr auto N = CUBLAS_OP_N;

__global__ void touch(float* x) {
  *x = 1;  // <- race: cublasSscal writes it and a kernel writes it
}

float* zeros(int count) {
  float* array;
  cudaMalloc(&array, count * sizeof(float));
  cudaMemset(array, 0, count * sizeof(float));
  return array;
}

int main() {
  cublasHandle_t h;
  cublasCreate(&h);
  const float one = 1, zero = 0;
  float host[16] = {}, result, *a = zeros(16), *b = zeros(16), *c = zeros(16), *fresh, *freed = zeros(16);
  cudaFree(freed);
  cudaMalloc(&fresh, 64 * sizeof(float));

  cublasSgemm(h, N, N, 2, 3, 4, &one, a, 4, b, 3, &zero, c, 3);  // <- api-misuse: ldb is 3, and must be at least 4
  cublasSgemm(h, N, N, 4, 4, 4, &one, host, 4, b, 4, &zero, c, 4);  // <- invalid-pointer: needs A in device memory
  cublasSgemm(h, N, N, 4, 4, 4, &one, a, 4, freed, 4, &zero, c, 4);  // <- invalid-pointer: as B, after it was freed
  cublasSgemm(h, N, N, 4, 4, 4, &one, a, 5, b, 4, &zero, c, 4);  // <- out-of-bounds: [18]
  cublasSgemm(h, N, N, 4, 4, 4, &one, a, 4, b, 4, &one, fresh + 48, 4);  // <- uninitialized: fresh[48], in C
  cublasSgemm(h, N, N, 4, 4, 4, &one, a, 4, b, 4, &zero, a, 4);  // <- race: writes C while it reads A
  cublasSgemm(h, N, N, 4, 4, 4, a, a, 4, b, 4, &zero, c, 4);  // <- invalid-pointer: alpha is in device memory
  cublasSgemm(h, N, N, 1 << 30, 1 << 30, 1, &one, a, 1 << 30, b, 1, &zero, c, 1 << 30);  // <- out-of-bounds: C, of
  cublasSgemmStridedBatched(h, N, N, 2, 2, 2, &one, a, 2, 4, b, 2, 4, &zero, c, 2, 2, 2);  // <- race: same elements of C
  cublasSgemmStridedBatched(h, N, N, 2, 2, 2, &one, a, 2, 1 << 30, b, 2, 4, &zero, c, 2, 4, 2);  // <- out-of-bounds: matrix 1 of A
  cublasSgemmBatched(h, N, N, 2, 2, 2, &one, &a, 2, &b, 2, &zero, &c, 2, 1);  // <- invalid-pointer: array of pointers
  cublasSscal(h, 2, &one, (float*)((char*)a + 2), 1);  // <- misaligned: no multiple of 4
  cublasGetVector(16, sizeof(float), a, 1, new float[8], 1);  // <- api-misuse: a host array that has 32
  cublasGetVector(16, sizeof(float), a, 2, host, 1);  // <- api-misuse: cublasGetVector fails: it covers 124 bytes

  // A copy may move unwritten elements, and they stay so.
  cublasScopy(h, 4, fresh, 1, fresh + 8, 2);
  cublasSasum(h, 4, fresh + 8, 2, &result);  // <- uninitialized: fresh[8], in x

  cublasSetPointerMode(h, CUBLAS_POINTER_MODE_DEVICE);
  cublasSdot(h, 4, a, 1, b, 1, &result);  // <- invalid-pointer: CUBLAS_POINTER_MODE_HOST
  cublasSetPointerMode(h, CUBLAS_POINTER_MODE_HOST);

  cudaStream_t first, second;
  cudaStreamCreate(&first);
  cudaStreamCreate(&second);
  cublasSetStream(h, first);
  cublasSscal(h, 8, &one, b, 2);
  cublasSscal(h, 8, &one, c, 2);
  cublasSetStream(h, second);
  cublasSscal(h, 8, &one, b + 1, 2);  // The gaps are free.
  touch<<<1, 1, 0, second>>>(c);
  cudaDeviceSynchronize();

  float* managed;
  cudaMallocManaged(&managed, sizeof(float));
  cublasScopy(h, 1, a, 1, managed, 1);
  result = *managed;  // <- race: cublasScopy writes it and the host reads it
  cudaDeviceSynchronize();
  cublasDestroy(h);
  cublasSscal(h, 2, &one, a, 1);  // <- api-misuse: has been destroyed

  curandGenerator_t generator, on_host;
  curandCreateGenerator(&generator, CURAND_RNG_PSEUDO_DEFAULT);
  curandCreateGeneratorHost(&on_host, CURAND_RNG_PSEUDO_PHILOX4_32_10);
  curandGenerateUniform(generator, host, 16);  // <- invalid-pointer: curandCreateGeneratorHost
  curandGenerateUniform(generator, a, 16 * sizeof(float));  // <- out-of-bounds: [63]
  curandGenerateNormal(generator, a, 15, 0, 1);  // <- api-misuse: even count
  curandGeneratePoisson(generator, (unsigned*)a, 4, NAN);  // <- api-misuse: lambda is out of range
  curandGenerateUniform(on_host, a, 16);  // <- invalid-pointer: is given device memory
}
