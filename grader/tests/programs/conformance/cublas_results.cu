// What cuBLAS computes. Inputs are small integers, so that no order of summing changes a result.
// Gaps that ld or inc leave are never written, and outputs start unwritten where beta is 0.
#include <cublasLt.h>
#include <cublas_v2.h>

#include <cmath>
#include <cstdio>
#include <vector>

cublasHandle_t blas;
std::vector<void*> allocations;
constexpr auto N = CUBLAS_OP_N, T = CUBLAS_OP_T;

#define OK(call) \
  if (const int status = (call)) printf("line %d: status %d\n", __LINE__, status)

template <typename E>
E* unwritten(size_t count) {
  cudaMalloc(&allocations.emplace_back(), count * sizeof(E));
  return static_cast<E*>(allocations.back());
}

template <typename E>
E* matrix(int rows, int columns, int ld, int seed) {
  std::vector<E> host(rows * columns);
  for (size_t i = 0; i < host.size(); ++i) host[i] = E(float(int((i * i * 7 + i * seed + seed) % 11) - 5));
  E* device = unwritten<E>((columns - 1) * ld + rows);
  OK(cublasSetMatrix(rows, columns, sizeof(E), host.data(), rows, device, ld));
  return device;
}

template <typename E>
void show(const char* what, const E* device, int rows, int columns, int ld) {
  std::vector<E> host(rows * columns);
  OK(cublasGetMatrix(rows, columns, sizeof(E), device, ld, host.data(), rows));
  double sum = 0;
  for (size_t i = 0; i < host.size(); ++i) sum += double(float(host[i])) * (i % 97 + 1);
  printf("%s: %g .. %g, weighted %.1f\n", what, float(host.front()), float(host.back()), sum);
}

#define VECTORS_AND_MATRICES(E, P, p)                                                           \
  void test_##P() {                                                                             \
    const E two = 2, minus = -3, zero = 0;                                                      \
    E *x = matrix<E>(1, 9, 2, 1), *y = matrix<E>(1, 9, 3, 2), result;                           \
    int index;                                                                                  \
    OK(cublas##P##axpy(blas, 9, &two, x, 2, y, -3));                                            \
    show(#P "axpy", y, 1, 9, 3);                                                                \
    OK(cublas##P##axpy(blas, 9, &two, x, 0, y, 3));                                             \
    show(#P "axpy of one x", y, 1, 9, 3);                                                       \
    OK(cublas##P##dot(blas, 9, x, -2, y, 3, &result));                                          \
    printf(#P "dot: %g\n", result);                                                             \
    OK(cublas##P##nrm2(blas, 9, x, 2, &result));                                                \
    printf(#P "nrm2: %.5g\n", result);                                                          \
    OK(cublas##P##asum(blas, 9, y, 3, &result));                                                \
    printf(#P "asum: %g\n", result);                                                            \
    OK(cublasI##p##amax(blas, 9, x, 2, &index));                                                \
    printf(#P "amax: %d\n", index);                                                             \
    OK(cublasI##p##amin(blas, 9, x, 2, &index));                                                \
    printf(#P "amin: %d\n", index);                                                             \
    OK(cublas##P##scal(blas, 9, &minus, x, 2));                                                 \
    OK(cublas##P##swap(blas, 9, x, 2, y, 3));                                                   \
    show(#P "scal and swap", y, 1, 9, 3);                                                       \
    E* copy = unwritten<E>(20);                                                                 \
    OK(cublas##P##copy(blas, 17, x, 1, copy, -1));                                              \
    show(#P "copy", copy, 1, 9, 2);                                                             \
    E *a = matrix<E>(9, 5, 11, 3), *v = unwritten<E>(5);                                        \
    OK(cublas##P##gemv(blas, T, 9, 5, &two, a, 11, x, 2, &zero, v, 1));                         \
    OK(cublas##P##gemv(blas, N, 9, 5, &two, a, 11, v, -1, &minus, y, 3));                       \
    show(#P "gemv", y, 1, 9, 3);                                                                \
    OK(cublas##P##ger(blas, 9, 5, &two, x, 2, v, 1, a, 11));                                    \
    show(#P "ger", a, 9, 5, 11);                                                                \
    E* turned = unwritten<E>(45);                                                               \
    OK(cublas##P##geam(blas, T, N, 5, 9, &two, a, 11, &zero, nullptr, 5, turned, 5));           \
    OK(cublas##P##geam(blas, N, T, 5, 9, &minus, turned, 5, &two, a, 11, turned, 5));           \
    show(#P "geam", turned, 5, 9, 5);                                                           \
  }
VECTORS_AND_MATRICES(float, S, s)
VECTORS_AND_MATRICES(double, D, d)

template <typename E>
E** pointers(E* first, int stride) {
  E* host[3] = {first + 2 * stride, first, first + stride};
  E** device = unwritten<E*>(3);
  cudaMemcpy(device, host, sizeof host, cudaMemcpyHostToDevice);
  return device;
}

#define PRODUCTS(E, P)                                                                            \
  void test_##P##gemm() {                                                                         \
    const E two = 2.0f, minus = -1.0f, zero = 0.0f;                                               \
    for (const auto ta : {N, T})                                                                  \
      for (const auto tb : {N, T}) {                                                              \
        E* a = ta == N ? matrix<E>(7, 6, 9, 1) : matrix<E>(6, 7, 9, 1);                           \
        E* b = tb == N ? matrix<E>(6, 5, 8, 2) : matrix<E>(5, 6, 8, 2);                           \
        E* c = unwritten<E>(50);                                                                  \
        OK(cublas##P##gemm(blas, ta, tb, 7, 5, 6, &two, a, 9, b, 8, &zero, c, 10));               \
        OK(cublas##P##gemm(blas, ta, tb, 7, 5, 6, &minus, a, 9, b, 8, &two, c, 10));              \
        show(#P "gemm", c, 7, 5, 10);                                                             \
      }                                                                                           \
    E *a = matrix<E>(4, 18, 4, 3), *b = matrix<E>(6, 15, 6, 4), *c = matrix<E>(4, 15, 4, 5);      \
    OK(cublas##P##gemmStridedBatched(blas, N, N, 4, 5, 6, &two, a, 4, 24, b, 6, 0, &minus, c, 4,  \
                                     20, 3));                                                     \
    show(#P "gemmStridedBatched", c, 4, 15, 4);                                                   \
    OK(cublas##P##gemmBatched(blas, T, N, 4, 5, 6, &two, pointers(a, 24), 6, pointers(b, 30), 6,  \
                              &minus, pointers(c, 20), 4, 3));                                    \
    show(#P "gemmBatched", c, 4, 15, 4);                                                          \
    OK(cublas##P##gemm(blas, N, N, 4, 5, 0, &two, a, 4, b, 6, &minus, c, 4));                     \
    show(#P "gemm with no k", c, 4, 15, 4);                                                       \
  }
PRODUCTS(float, S)
PRODUCTS(double, D)
PRODUCTS(__half, H)

template <typename In, typename Out, typename Scale>
void test_ex(const char* what, cudaDataType in, cudaDataType out, cublasComputeType_t compute) {
  const Scale one = 1.0f, zero = 0.0f;
  In *a = matrix<In>(8, 36, 8, 1), *b = matrix<In>(8, 12, 8, 2);
  Out* c = unwritten<Out>(12 * 4 * 3);
  OK(cublasGemmStridedBatchedEx(blas, T, N, 12, 4, 8, &one, a, in, 8, 96, b, in, 8, 32, &zero, c,
                                out, 12, 48, 3, compute, CUBLAS_GEMM_DEFAULT));
  OK(cublasGemmEx(blas, T, N, 12, 4, 8, &one, a + 96, in, 8, b, in, 8, &one, c, out, 12, compute,
                  CUBLAS_GEMM_DEFAULT_TENSOR_OP));
  OK(cublasGemmBatchedEx(blas, T, N, 12, 4, 8, &one, (void**)pointers(a, 96), in, 8,
                         (void**)pointers(b, 32), in, 8, &one, (void**)pointers(c, 48), out, 12, 2,
                         compute, CUBLAS_GEMM_DEFAULT));
  show(what, c, 12, 12, 12);
}

void test_older_ex() {
  const float one = 1, zero = 0;
  __half *a = matrix<__half>(8, 8, 8, 1), *b = matrix<__half>(8, 8, 8, 2);
  float* c = unwritten<float>(64);
  OK(cublasSgemmEx(blas, N, T, 8, 8, 8, &one, a, CUDA_R_16F, 8, b, CUDA_R_16F, 8, &zero, c,
                   CUDA_R_32F, 8));
  OK(cublasGemmEx(blas, N, N, 8, 8, 8, &one, a, CUDA_R_16F, 8, b, CUDA_R_16F, 8, &one, c,
                  CUDA_R_32F, 8, CUDA_R_32F, CUBLAS_GEMM_DEFAULT));
  show("SgemmEx, and a data type to compute in", c, 8, 8, 8);
}

// A repeated call must see a changed input, and a large product is computed in tiles.
void test_repeats() {
  const int m = 1100, n = 1030, k = 9;
  const float one = 1;
  float *a = matrix<float>(m, k, m, 1), *b = matrix<float>(n, k, n, 2), *c = matrix<float>(m, n, m, 3);
  for (int round = 0; round < 3; ++round) {
    if (round == 2) cudaMemset(b + n * k - 1, 0, sizeof(float));
    OK(cublasSgemm(blas, N, T, m, n, k, &one, a, m, b, n, &one, c, m));
    show("repeated", c, m, n, m);
  }
}

void test_tf32() {
  const int n = 256;
  const float one = 1, zero = 0;
  std::vector<float> a(n * n), identity(n * n);
  for (int i = 0; i < n; ++i) identity[i * n + i] = 1;
  for (int i = 0; i < 8; ++i) a[i] = 1 + (2 * i + 1) / 8192.0f;
  float *da = unwritten<float>(n * n), *db = unwritten<float>(n * n), *dc = unwritten<float>(n * n);
  OK(cublasSetVector(n * n, sizeof(float), a.data(), 1, da, 1));
  OK(cublasSetVector(n * n, sizeof(float), identity.data(), 1, db, 1));
  for (const auto mode : {CUBLAS_TF32_TENSOR_OP_MATH, CUBLAS_DEFAULT_MATH}) {
    OK(cublasSetMathMode(blas, mode));
    OK(cublasSgemm(blas, N, N, n, n, n, &one, da, n, db, n, &zero, dc, n));
    OK(cublasGetVector(8, sizeof(float), dc, 1, a.data(), 1));
    printf("math mode %d:", mode);
    for (int i = 0; i < 8; ++i) printf(" %g", (a[i] - 1) * 8192);
    printf("\n");
  }
}

void test_device_scalars_in_a_stream() {
  cudaStream_t stream, told;
  cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking);
  float *x, *pinned, *scalar = unwritten<float>(1);
  cudaMallocManaged(&x, 4 * sizeof(float));
  cudaMallocHost(&pinned, 4 * sizeof(float));
  for (int i = 0; i < 4; ++i) x[i] = pinned[i] = i + 1;
  float* y = unwritten<float>(4);
  OK(cublasSetStream(blas, stream));
  OK(cublasGetStream(blas, &told));
  OK(cublasSetPointerMode(blas, CUBLAS_POINTER_MODE_DEVICE));
  OK(cublasSetVectorAsync(4, sizeof(float), pinned, 1, y, 1, stream));
  OK(cublasSdot(blas, 4, x, 1, y, 1, scalar));
  OK(cublasSaxpy(blas, 4, scalar, y, 1, x, 1));
  OK(cublasGetVectorAsync(1, sizeof(float), scalar, 1, pinned, 1, stream));
  cudaStreamSynchronize(stream);
  printf("device scalars: %d %g %g\n", told == stream, pinned[0], x[3]);
  OK(cublasSetPointerMode(blas, CUBLAS_POINTER_MODE_HOST));
  float sum;
  OK(cublasSasum(blas, 4, x, 1, &sum));
  x[0] = sum;  // A result for the host is waited for.
  printf("host result: %g\n", x[0]);
  OK(cublasSetStream(blas, nullptr));
  cudaFree(x);
  cudaFreeHost(pinned);
}

void test_registered_memory() {
  std::vector<float> x{1, 2, 3, 4};
  const float two = 2;
  float* mapped;
  cudaHostRegister(x.data(), 4 * sizeof(float), cudaHostRegisterMapped);
  cudaHostGetDevicePointer(&mapped, x.data(), 0);
  OK(cublasSaxpy(blas, 2, &two, mapped, 2, mapped + 1, 2));
  cudaDeviceSynchronize();
  printf("registered: %g %g %g %g\n", x[0], x[1], x[2], x[3]);
  cudaHostUnregister(x.data());
}

void test_lt(cublasLtEpilogue_t epilogue, cublasLtOrder_t order) {
  const int m = 8, n = 4, k = 12;
  const float alpha = 0.125f, beta = 2;
  const bool by_rows = order == CUBLASLT_ORDER_ROW;
  float *a = matrix<float>(k, m, k, 1), *b = matrix<float>(k, n, k, 2), *c = matrix<float>(m, n, m, 3);
  float *bias = matrix<float>(m, 1, m, 4), *d = unwritten<float>(m * n);
  cublasLtHandle_t lt;
  cublasLtMatmulDesc_t operation;
  cublasLtMatrixLayout_t la, lb, lc;
  cublasLtMatmulPreference_t preference;
  cublasLtMatmulHeuristicResult_t heuristic;
  int found = 0;
  OK(cublasLtCreate(&lt));
  OK(cublasLtMatmulDescCreate(&operation, CUBLAS_COMPUTE_32F, CUDA_R_32F));
  OK(cublasLtMatmulDescSetAttribute(operation, CUBLASLT_MATMUL_DESC_TRANSA, &T, sizeof T));
  OK(cublasLtMatmulDescSetAttribute(operation, CUBLASLT_MATMUL_DESC_EPILOGUE, &epilogue, sizeof epilogue));
  OK(cublasLtMatmulDescSetAttribute(operation, CUBLASLT_MATMUL_DESC_BIAS_POINTER, &bias, sizeof bias));
  OK(cublasLtMatrixLayoutCreate(&la, CUDA_R_32F, k, m, by_rows ? m : k));
  OK(cublasLtMatrixLayoutCreate(&lb, CUDA_R_32F, k, n, by_rows ? n : k));
  OK(cublasLtMatrixLayoutCreate(&lc, CUDA_R_32F, m, n, by_rows ? n : m));
  for (const auto layout : {la, lb, lc})
    OK(cublasLtMatrixLayoutSetAttribute(layout, CUBLASLT_MATRIX_LAYOUT_ORDER, &order, sizeof order));
  OK(cublasLtMatmulPreferenceCreate(&preference));
  OK(cublasLtMatmulAlgoGetHeuristic(lt, operation, la, lb, lc, lc, preference, 1, &heuristic, &found));
  OK(cublasLtMatmul(lt, operation, &alpha, a, la, b, lb, &beta, c, lc, d, lc, &heuristic.algo, nullptr, 0, 0));
  std::vector<float> host(m * n);
  cudaMemcpy(host.data(), d, m * n * sizeof(float), cudaMemcpyDeviceToHost);
  printf("Lt epilogue %d, order %d, %d found:", epilogue, order, found);
  for (int i = 0; i < m * n; i += 3) printf(" %.2f", host[i] + 0.001f);
  printf("\n");
  OK(cublasLtMatmulPreferenceDestroy(preference));
  for (const auto layout : {la, lb, lc}) OK(cublasLtMatrixLayoutDestroy(layout));
  OK(cublasLtMatmulDescDestroy(operation));
  OK(cublasLtDestroy(lt));
}

int main() {
  OK(cublasCreate(&blas));
  test_S();
  test_D();
  test_Sgemm();
  test_Dgemm();
  test_Hgemm();
  test_ex<__half, __half, __half>("fp16", CUDA_R_16F, CUDA_R_16F, CUBLAS_COMPUTE_16F);
  test_ex<__half, __half, float>("fp16 in fp32", CUDA_R_16F, CUDA_R_16F, CUBLAS_COMPUTE_32F);
  test_ex<__half, float, float>("fp16 to fp32", CUDA_R_16F, CUDA_R_32F, CUBLAS_COMPUTE_32F);
  test_ex<__nv_bfloat16, __nv_bfloat16, float>("bf16", CUDA_R_16BF, CUDA_R_16BF, CUBLAS_COMPUTE_32F);
  test_ex<__nv_bfloat16, float, float>("bf16 to fp32", CUDA_R_16BF, CUDA_R_32F, CUBLAS_COMPUTE_32F);
  test_ex<float, float, float>("tf32", CUDA_R_32F, CUDA_R_32F, CUBLAS_COMPUTE_32F_FAST_TF32);
  test_ex<double, double, double>("fp64", CUDA_R_64F, CUDA_R_64F, CUBLAS_COMPUTE_64F);
  test_ex<signed char, int, int>("int8", CUDA_R_8I, CUDA_R_32I, CUBLAS_COMPUTE_32I);
  test_older_ex();
  test_repeats();
  test_tf32();
  test_device_scalars_in_a_stream();
  test_registered_memory();
  for (const auto epilogue : {CUBLASLT_EPILOGUE_RELU_BIAS, CUBLASLT_EPILOGUE_GELU_BIAS})
    test_lt(epilogue, CUBLASLT_ORDER_COL);
  OK(cublasDestroy(blas));
  for (void* allocation : allocations) cudaFree(allocation);
}
