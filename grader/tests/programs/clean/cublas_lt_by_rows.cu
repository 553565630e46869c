// expect: clean
// Each mix of layouts by rows and by columns, in a batch that shares one B.
#include <cublasLt.h>

#include <cstdio>

constexpr int M = 4, N = 3, K = 5, kBatch = 2;

struct Matrices {
  int rows, columns, by_rows, stride;
  float* data;
  cublasLtMatrixLayout_t layout;

  Matrices(int rows, int columns, int by_rows, int stride)
      : rows(rows), columns(columns), by_rows(by_rows), stride(stride) {
    cudaMallocManaged(&data, 64 * sizeof(float));
    for (int i = 0; i < 64; ++i) data[i] = (i * i + rows) % 7 - 3;
    const int batch = kBatch;
    const long long offset = stride;
    cublasLtMatrixLayoutCreate(&layout, CUDA_R_32F, rows, columns, by_rows ? columns : rows);
    cublasLtMatrixLayoutSetAttribute(layout, CUBLASLT_MATRIX_LAYOUT_ORDER, &by_rows, 4);
    cublasLtMatrixLayoutSetAttribute(layout, CUBLASLT_MATRIX_LAYOUT_BATCH_COUNT, &batch, 4);
    cublasLtMatrixLayoutSetAttribute(layout, CUBLASLT_MATRIX_LAYOUT_STRIDED_BATCH_OFFSET, &offset, 8);
  }
  ~Matrices() {
    cublasLtMatrixLayoutDestroy(layout);
    cudaFree(data);
  }
  float at(int matrix, int i, int j) const {
    return data[matrix * stride + (by_rows ? i * columns + j : j * rows + i)];
  }
};

int main() {
  cublasLtHandle_t lt;
  cublasLtMatmulDesc_t operation;
  cublasLtCreate(&lt);
  cublasLtMatmulDescCreate(&operation, CUBLAS_COMPUTE_32F, CUDA_R_32F);
  const float alpha = 2, beta = -1;
  int wrong = 0;
  for (int mix = 0; mix < 8; ++mix) {
    const Matrices a(M, K, mix & 1, 24), b(K, N, mix >> 1 & 1, 0), c(M, N, mix >> 2, 16), d(M, N, mix >> 2, 16);
    wrong += cublasLtMatmul(lt, operation, &alpha, a.data, a.layout, b.data, b.layout, &beta, c.data,
                            c.layout, d.data, d.layout, nullptr, nullptr, 0, 0);
    cudaDeviceSynchronize();
    for (int matrix = 0; matrix < kBatch; ++matrix)
      for (int i = 0; i < M; ++i)
        for (int j = 0; j < N; ++j) {
          float sum = beta * c.at(matrix, i, j);
          for (int k = 0; k < K; ++k) sum += alpha * a.at(matrix, i, k) * b.at(matrix, k, j);
          wrong += d.at(matrix, i, j) != sum;
        }
  }
  cublasLtMatmulDescDestroy(operation);
  cublasLtDestroy(lt);
  puts(wrong == 0 ? "ok" : "wrong");
}
