// Draws: wrong-output "sums.txt: line 1"
#include <cstdio>
#include <ctime>

__global__ void sum_rows(const float* matrix, float* sums, int rows, int cols) {
  const int row = blockIdx.x * blockDim.x + threadIdx.x;
  if (row >= rows) return;
  float sum = 0;
  for (int col = 1; col < cols; ++col) sum += matrix[row * cols + col];
  sums[row] = sum;
}

int main(int argc, char** argv) {
  FILE* in = fopen(argv[1], "r");
  int rows = 0, cols = 0;
  if (in == nullptr || fscanf(in, "%d %d", &rows, &cols) != 2) return 1;
  float *matrix, *sums;
  cudaMallocManaged(&matrix, rows * cols * sizeof(float));
  cudaMallocManaged(&sums, rows * sizeof(float));
  for (int i = 0; i < rows * cols; ++i) {
    if (fscanf(in, "%f", &matrix[i]) != 1) return 1;
  }
  const clock_t start = clock();
  sum_rows<<<(rows + 127) / 128, 128>>>(matrix, sums, rows, cols);
  cudaDeviceSynchronize();
  printf("%d rows in %.3f ms\n", rows, 1e3 * (clock() - start) / CLOCKS_PER_SEC);
  FILE* out = fopen(argv[2], "w");
  for (int row = 0; row < rows; ++row) fprintf(out, "%f\n", sums[row]);
  fclose(out);
  cudaFree(matrix);
  cudaFree(sums);
}
