// ./barriers KIND: the tiled matmul at 256 x 256 x 256, with one kind of barrier or fence.
#include <cstdlib>
#include <initializer_list>

constexpr int kTile = 16, kSide = 256;
enum Kind { kBlock, kNamed, kHalves, kWarpToo, kFenceToo };

template <Kind kind>
__device__ void meet() {
  if (kind == kWarpToo) __syncwarp();
  if (kind == kFenceToo) __threadfence();
  if (kind == kNamed || kind == kHalves) {
    asm volatile("bar.sync %0, 256;" ::"r"(1 + threadIdx.z) : "memory");
  } else {
    __syncthreads();
  }
}

// With kHalves a block has two layers, which work on a tile each and never wait for each other.
template <Kind kind>
__global__ void matmul(const float* a, const float* b, float* c) {
  __shared__ float a_tile[2][kTile][kTile], b_tile[2][kTile][kTile];
  int tx = threadIdx.x, ty = threadIdx.y, layer = threadIdx.z;
  int col = blockIdx.x * kTile + tx, row = (blockIdx.y * blockDim.z + layer) * kTile + ty;
  float sum = 0;
  for (int base = 0; base < kSide; base += kTile) {
    a_tile[layer][ty][tx] = a[row * kSide + base + tx];
    b_tile[layer][ty][tx] = b[(base + ty) * kSide + col];
    meet<kind>();
    for (int i = 0; i < kTile; ++i) sum += a_tile[layer][ty][i] * b_tile[layer][i][tx];
    meet<kind>();
  }
  c[row * kSide + col] = sum;
}

int main(int, char** arguments) {
  const int kind = std::atoi(arguments[1]), layers = kind == kHalves ? 2 : 1;
  const size_t bytes = sizeof(float) * kSide * kSide;
  float *a, *b, *c;
  for (float** matrix : {&a, &b, &c}) {
    cudaMalloc(matrix, bytes);
    cudaMemset(*matrix, 0, bytes);
  }
  constexpr decltype(&matmul<kBlock>) kKernels[] = {matmul<kBlock>, matmul<kNamed>, matmul<kHalves>,
                                                    matmul<kWarpToo>, matmul<kFenceToo>};
  const dim3 grid(kSide / kTile, kSide / kTile / layers), block(kTile, kTile, layers);
  kKernels[kind]<<<grid, block>>>(a, b, c);
  for (float* matrix : {a, b, c}) cudaFree(matrix);
}
