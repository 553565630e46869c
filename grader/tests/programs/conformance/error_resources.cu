// Failures that depend on a kernel's registers, on free memory, or on unfinished work.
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

__global__ void dawdle() {
    long long start = clock64();
    while (clock64() - start < 200000000) __nanosleep(1000000);
}

void show(const char *what, cudaError_t error) { printf("%s: %d %s\n", what, error, cudaGetErrorName(error)); }

int main() {
    float *data;
    cudaMalloc(&data, KEPT * 1024 * sizeof(float));
    cudaMemset(data, 0, KEPT * 1024 * sizeof(float));
    mix<<<1, 1024>>>(data, 2);
    show("too many registers", cudaGetLastError());
    cudaFuncAttributes attributes;
    cudaFuncGetAttributes(&attributes, mix);
    printf("its largest block is %s\n", attributes.maxThreadsPerBlock < 1024 ? "smaller" : "1024");
    mix<<<1, attributes.maxThreadsPerBlock>>>(data, 2);
    show("the largest block", cudaGetLastError());

    void *huge = data;
    show("out of memory", cudaMalloc(&huge, 1ull << 42));
    printf("its pointer is %s\n", huge == nullptr ? "null" : "unchanged");
    show("last error", cudaGetLastError());

    dawdle<<<1, 1>>>();
    show("query", cudaStreamQuery(0));
    show("last error", cudaGetLastError());
    show("wait", cudaDeviceSynchronize());
    show("query", cudaStreamQuery(0));
    cudaFree(data);
}
