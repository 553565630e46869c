// The statuses of cuBLAS and cuRAND calls with wrong or unusual arguments. The recording leaves out
// the lines that cuBLAS itself prints, which begin "** On entry to".
#include <cublas_v2.h>
#include <curand.h>

#include <cstdio>

#define SHOW(call) printf("%d %s\n", static_cast<int>(call), #call)
#define RESULT(call) (r = 9, i = 9, printf("%d " #call, static_cast<int>(call)), printf(" gives %g, %d\n", r, i))

constexpr auto N = CUBLAS_OP_N, T = CUBLAS_OP_T;
constexpr auto F16 = CUDA_R_16F, BF16 = CUDA_R_16BF, F32 = CUDA_R_32F, I8 = CUDA_R_8I, I32 = CUDA_R_32I;
constexpr auto ANY = CUBLAS_GEMM_DEFAULT;

int main() {
  float *a, *b, *c, host[64] = {}, r;
  for (float** each : {&a, &b, &c}) {
    cudaMalloc(each, 4096);
    cudaMemset(*each, 0, 4096);
  }
  const float one = 1;
  const int whole = 1;
  int i;
  cublasHandle_t h;
  SHOW(cublasCreate(&h));
  for (const int code : {0, 1, 3, 7, 8, 11, 13, 14, 15, 16, 2})
    printf("%s: %s\n", cublasGetStatusName(cublasStatus_t(code)), cublasGetStatusString(cublasStatus_t(code)));

  SHOW(cublasSgemm(nullptr, N, N, 2, 3, 4, &one, a, 2, b, 4, &one, c, 2));
  SHOW(cublasDestroy(nullptr));
  SHOW(cublasSetPointerMode(h, cublasPointerMode_t(2)));
  SHOW(cublasSetMathMode(h, cublasMath_t(7)));
  SHOW(cublasSetMathMode(h, CUBLAS_MATH_DISALLOW_REDUCED_PRECISION_REDUCTION));
  SHOW(cublasSetMathMode(h, CUBLAS_DEFAULT_MATH));
  SHOW(cublasSetWorkspace(h, a + 1, 1024));
  SHOW(cublasGetMathMode(h, nullptr));
  SHOW(cublasGetVersion(nullptr, &i));

  SHOW(cublasSetVector(4, 4, host, 0, a, 1));
  SHOW(cublasSetVector(4, 0, host, 1, a, 1));
  SHOW(cublasSetVector(-1, 4, host, 1, a, 1));
  SHOW(cublasSetVector(0, 4, host, 1, a, 1));
  SHOW(cublasGetVector(4, 4, a, 1, host, -1));
  SHOW(cublasSetVector(4, 4, host, 1, nullptr, 1));
  SHOW(cublasSetMatrix(4, 2, 4, host, 2, a, 4));
  SHOW(cublasSetMatrix(4, 1, 4, host, 2, a, 2));
  SHOW(cublasSetMatrix(4, 2, 4, host, 0, a, 4));
  SHOW(cublasGetMatrix(-4, 2, 4, a, 4, host, 4));
  cudaGetLastError();

  SHOW(cublasSaxpy(h, -1, &one, a, 1, b, 1));
  SHOW(cublasSscal(h, 4, &one, a, 0));
  SHOW(cublasScopy(h, 4, a, 0, b, 1));
  RESULT(cublasSdot(h, 0, a, 1, b, 1, &r));
  RESULT(cublasSdot(h, -1, a, 1, b, 1, &r));
  RESULT(cublasSnrm2(h, 4, a, 0, &r));
  RESULT(cublasSasum(h, 4, a, -1, &r));
  RESULT(cublasIsamax(h, 0, a, 1, &i));
  RESULT(cublasIsamax(h, 4, a, -1, &i));
  RESULT(cublasIsamin(h, 4, a, 1, &i));

  SHOW(cublasSgemv(h, N, 4, 2, &one, a, 2, b, 1, &one, c, 1));
  SHOW(cublasSgemv(h, T, 4, 2, &one, a, 2, b, 1, &one, c, 1));
  SHOW(cublasSgemv(h, N, 4, 1, &one, a, 1, b, 1, &one, c, 1));
  SHOW(cublasSgemv(h, N, 4, 2, &one, a, 4, b, 0, &one, c, 1));
  SHOW(cublasSgemv(h, N, 0, 2, &one, a, 1, b, 1, &one, c, 1));
  SHOW(cublasSger(h, 4, 2, &one, a, 1, b, 0, c, 4));
  SHOW(cublasSger(h, 4, 2, &one, a, 1, b, 1, c, 2));
  SHOW(cublasSgeam(h, T, N, 4, 4, &one, c, 4, &one, b, 4, c, 4));
  SHOW(cublasSgeam(h, N, N, 4, 4, &one, a, 4, &one, c, 5, c, 4));
  SHOW(cublasSgeam(h, N, T, 2, 4, &one, a, 2, &one, b, 2, c, 2));
  const float zero = 0;
  SHOW(cublasSgeam(h, N, T, 2, 4, &one, a, 2, &zero, b, 2, c, 2));
  SHOW(cublasSgeam(h, T, T, 4, 4, &one, a, 4, &zero, c, 4, c, 4));

  SHOW(cublasSgemm(h, cublasOperation_t('N'), N, 2, 3, 4, &one, a, 2, b, 4, &one, c, 2));
  SHOW(cublasSgemm(h, CUBLAS_OP_C, N, 2, 3, 4, &one, a, 4, b, 4, &one, c, 2));
  SHOW(cublasSgemm(h, N, N, -2, 3, 4, &one, a, 2, b, 4, &one, c, 2));
  SHOW(cublasSgemm(h, N, N, 2, 3, 4, &one, a, 4, b, 3, &one, c, 3));
  SHOW(cublasSgemm(h, N, N, 2, 1, 4, &one, a, 2, b, 1, &one, c, 2));
  SHOW(cublasSgemm(h, T, N, 2, 3, 4, &one, a, 2, b, 4, &one, c, 2));
  SHOW(cublasSgemm(h, N, N, 2, 3, 4, &one, a, 2, b, 4, &one, c, 1));
  SHOW(cublasSgemm(h, N, N, 0, 3, 4, &one, nullptr, 1, nullptr, 4, &one, nullptr, 1));
  SHOW(cublasSgemm(h, N, N, 0, 3, 4, &one, a, 0, b, 4, &one, c, 0));
  SHOW(cublasSgemm(h, N, N, 2, 3, 4, nullptr, a, 2, b, 4, &one, c, 2));
  SHOW(cublasSgemmStridedBatched(h, N, N, 2, 3, 4, &one, a, 2, 8, b, 4, 12, &one, c, 2, 6, -1));
  SHOW(cublasSgemmStridedBatched(h, N, N, 2, 3, 4, &one, a, 2, 8, b, 4, 12, &one, c, 2, 6, 0));
  SHOW(cublasGemmEx(h, N, N, 4, 4, 4, &one, a, F16, 4, b, F32, 4, &one, c, F32, 4, CUBLAS_COMPUTE_32F, ANY));
  SHOW(cublasGemmEx(h, N, N, 4, 4, 4, &one, a, F32, 4, b, F32, 4, &one, c, F16, 4, CUBLAS_COMPUTE_32F, ANY));
  SHOW(cublasGemmEx(h, N, N, 4, 4, 4, &one, a, BF16, 4, b, BF16, 4, &one, c, BF16, 4, CUBLAS_COMPUTE_16F, ANY));
  SHOW(cublasGemmEx(h, N, N, 4, 4, 4, &one, a, F16, 4, b, F16, 4, &one, c, F32, 4, CUBLAS_COMPUTE_16F, ANY));
  SHOW(cublasGemmEx(h, N, N, 4, 4, 4, &one, a, F16, 4, b, F16, 4, &one, c, F32, 4, CUBLAS_COMPUTE_32F_FAST_16F, ANY));
  SHOW(cublasGemmEx(h, N, N, 4, 4, 4, &one, a, F16, 4, b, F16, 4, &one, c, F16, 4, CUBLAS_COMPUTE_32F_FAST_TF32, ANY));
  SHOW(cublasGemmEx(h, N, N, 4, 4, 4, &one, a, BF16, 4, b, BF16, 4, &one, c, BF16, 4, CUBLAS_COMPUTE_32F_FAST_16BF, ANY));
  SHOW(cublasGemmEx(h, N, N, 4, 4, 4, &one, a, I8, 4, b, I8, 4, &one, c, F32, 4, CUBLAS_COMPUTE_32F, ANY));
  SHOW(cublasGemmEx(h, N, N, 4, 4, 4, &whole, a, I8, 4, b, I8, 4, &whole, c, I32, 4, CUBLAS_COMPUTE_32I, ANY));
  SHOW(cublasGemmEx(h, T, N, 4, 4, 3, &whole, a, I8, 3, b, I8, 3, &whole, c, I32, 4, CUBLAS_COMPUTE_32I, ANY));
  SHOW(cublasGemmEx(h, T, N, 3, 3, 3, &whole, a, I8, 4, b, I8, 4, &whole, c, I32, 3, CUBLAS_COMPUTE_32I, ANY));
  SHOW(cublasGemmEx(h, N, N, 4, 4, 4, &one, a, F32, 4, b, F32, 4, &one, c, F32, 4, cublasComputeType_t(0), ANY));
  SHOW(cublasGemmEx(h, N, N, 4, 4, 4, &one, a, F32, 4, b, F32, 4, &one, c, F32, 4, cublasComputeType_t(50), ANY));
  SHOW(cublasGemmEx(h, N, N, 4, 4, 4, &one, a, F32, 4, b, F32, 4, &one, c, F32, 4, CUBLAS_COMPUTE_32F, cublasGemmAlgo_t(50)));
  SHOW(cudaGetLastError());
  SHOW(cublasDestroy(h));

  curandGenerator_t g, q;
  SHOW(curandCreateGenerator(&g, curandRngType_t(7)));
  SHOW(curandCreateGenerator(&g, CURAND_RNG_PSEUDO_DEFAULT));
  SHOW(curandCreateGenerator(&q, CURAND_RNG_QUASI_SOBOL32));
  SHOW(curandGenerateUniform(nullptr, a, 4));
  SHOW(curandGenerateUniform(g, a, 0));
  SHOW(curandGenerateNormal(g, a, 5, 0, 1));
  SHOW(curandGenerateLogNormal(g, a, 5, 0, 1));
  SHOW(curandGenerateLongLong(g, (unsigned long long*)a, 4));
  SHOW(curandGeneratePoisson(g, (unsigned*)a, 4, -1));
  SHOW(curandSetQuasiRandomGeneratorDimensions(g, 2));
  SHOW(curandSetGeneratorOrdering(g, CURAND_ORDERING_QUASI_DEFAULT));
  SHOW(curandSetPseudoRandomGeneratorSeed(q, 1));
  SHOW(curandSetQuasiRandomGeneratorDimensions(q, 0));
  SHOW(curandSetQuasiRandomGeneratorDimensions(q, 3));
  SHOW(curandGenerateUniform(q, a, 4));
  SHOW(curandGenerateNormal(q, a, 3, 0, 1));
  SHOW(curandDestroyGenerator(g));
  SHOW(curandDestroyGenerator(q));
  SHOW(cudaDeviceSynchronize());
  for (float* each : {a, b, c}) cudaFree(each);
}
