// Compares matrix-vector products: thread, block and warp per row, column-major, split columns, float4.
#include "../samples/arrays.cuh"

__global__ void thread_rows(const float *a, const float *x, float *y, int n) {
    int r = blockIdx.x * blockDim.x + threadIdx.x;
    y[r] = 0;
    for (int c = 0; c < n; c++) y[r] += a[r * n + c] * x[c];
}
__global__ void column_major(const float *a, const float *x, float *y, int n) {
    int r = blockIdx.x * blockDim.x + threadIdx.x;
    float s = 0;
    for (int c = 0; c < n; c++) s += a[c * n + r] * x[c];
    y[r] = s;
}
__global__ void split_columns(const float *a, const float *x, float *y, int n) {
    __shared__ float part[128];
    int r = blockIdx.x * 128 + threadIdx.x, first = blockIdx.y * 128;
    part[threadIdx.x] = x[first + threadIdx.x];
    __syncthreads();
    float s = 0;
    for (int c = 0; c < 128; c++) s += a[(first + c) * n + r] * part[c];
    atomicAdd(y + r, s);
}
__global__ void block_rows(const float *a, const float *x, float *y, int n) {
    extern __shared__ float sums[];
    int t = threadIdx.x;
    float s = 0;
    for (int c = t; c < n; c += blockDim.x) s += a[blockIdx.x * n + c] * x[c];
    sums[t] = s;
    for (int d = blockDim.x / 2; d; d /= 2) {
        __syncthreads();
        if (t < d) sums[t] += sums[t + d];
    }
    if (t == 0) y[blockIdx.x] = sums[0];
}
__device__ float dot(float a, float b) { return a * b; }
__device__ float dot(float4 a, float4 b) { return a.x * b.x + a.y * b.y + a.z * b.z + a.w * b.w; }
template <typename T>
__global__ void warp_rows(const T *a, const T *x, float *y, int n) {
    int r = blockIdx.x * blockDim.y + threadIdx.y;
    float s = 0;
    for (int c = threadIdx.x; c < n; c += 32) s += dot(a[r * n + c], x[c]);
    for (int d = 16; d; d /= 2) s += __shfl_down_sync(~0u, s, d);
    if (threadIdx.x == 0) y[r] = s;
}

int main() {
    const int m = 5120;
    float *a = random_floats(m * m), *x = random_floats(m), *y = zeros<float>(m), *total = zeros<float>(m);
    thread_rows<<<m / 256, 256>>>(a, x, y, m);
    column_major<<<m / 64, 64>>>(a, x, y, m);
    split_columns<<<dim3(m / 128, m / 128), 128>>>(a, x, total, m);
    block_rows<<<m, 256, 256 * sizeof(float)>>>(a, x, y, m);
    warp_rows<<<m / 4, dim3(32, 4)>>>(a, x, y, m);
    warp_rows<<<m / 8, dim3(32, 8)>>>((float4 *)a, (float4 *)x, y, m / 4);
    return finish();
}
