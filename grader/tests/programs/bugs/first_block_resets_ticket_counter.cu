// expect: race
#include <cstdio>

__device__ unsigned tickets;

__global__ void sum_of_blocks(int *parts, int *sum) {
    __shared__ bool is_last;
    if (threadIdx.x == 0) {
        parts[blockIdx.x] = blockIdx.x;
        __threadfence();
        is_last = atomicAdd(&tickets, 1) == gridDim.x - 1;
    }
    __syncthreads();
    if (blockIdx.x == 0 && threadIdx.x == 33) tickets = 0;  // <-
    if (!is_last) return;
    if (threadIdx.x < gridDim.x) atomicAdd(sum, parts[threadIdx.x]);  // also: race
}

int main() {
    int *parts, *sum;
    cudaMalloc(&parts, 10 * sizeof(int));
    cudaMallocManaged(&sum, sizeof(int));
    *sum = 0;
    for (int round = 0; round < 2; round++) sum_of_blocks<<<10, 64>>>(parts, sum);
    cudaDeviceSynchronize();
    puts(*sum == 90 ? "ok" : "wrong");
    cudaFree(parts);
    cudaFree(sum);
}
