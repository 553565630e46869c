// expect: clean
// The kernel has too many registers for 1024 threads, and maxThreadsPerBlock says so.
#include <cstdio>

const int KEPT = 96;

__global__ void mix(float *data, int rounds) {
    float v[KEPT];
#pragma unroll
    for (int k = 0; k < KEPT; k++) v[k] = data[k * blockDim.x + threadIdx.x];
    for (int r = 0; r < rounds; r++) {
#pragma unroll
        for (int k = 0; k < KEPT; k++) v[k] = v[k] * v[(k + 1) % KEPT] + 1;
    }
#pragma unroll
    for (int k = 0; k < KEPT; k++) data[k * blockDim.x + threadIdx.x] = v[k];
}

int main() {
    cudaFuncAttributes attributes;
    cudaFuncGetAttributes(&attributes, mix);
    int threads = attributes.maxThreadsPerBlock;
    float *d_data, first;
    cudaMalloc(&d_data, KEPT * threads * sizeof(float));
    cudaMemset(d_data, 0, KEPT * threads * sizeof(float));
    mix<<<1, threads>>>(d_data, 2);
    cudaMemcpy(&first, d_data, sizeof first, cudaMemcpyDeviceToHost);
    cudaFree(d_data);
    puts(first == 2 && threads < 1024 ? "ok" : "wrong");
}
