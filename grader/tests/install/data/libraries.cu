#include <cublas_v2.h>
#include <curand.h>

#include <cstdio>

int main() {
  const float inputs[] = {1, 3, 2, 4, 5, 7, 6, 8}, one = 1, zero = 0;
  float* values = nullptr;
  cudaMalloc(&values, 16 * sizeof(float));
  cudaMemcpy(values, inputs, sizeof inputs, cudaMemcpyHostToDevice);

  cublasHandle_t blas = nullptr;
  cublasCreate(&blas);
  cublasSgemm(blas, CUBLAS_OP_N, CUBLAS_OP_N, 2, 2, 2, &one, values, 2, values + 4, 2, &zero,
              values + 8, 2);
  curandGenerator_t generator = nullptr;
  curandCreateGenerator(&generator, CURAND_RNG_PSEUDO_DEFAULT);
  curandGenerateUniform(generator, values + 12, 4);

  float out[8];
  cudaMemcpy(out, values + 8, sizeof out, cudaMemcpyDeviceToHost);
  std::printf("product %g %g %g %g, random %f\n", out[0], out[1], out[2], out[3], out[4]);
  curandDestroyGenerator(generator);
  cublasDestroy(blas);
  cudaFree(values);
}
