// Compares sums by key: global atomics on 40 and 50000 keys, replicas, shared doubles, shared integers, sorted runs.
#include "../samples/arrays.cuh"

constexpr int Keys = 40;
__global__ void scatter(const int *key, const float *v, float *sums, int copies) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    atomicAdd(&sums[blockIdx.x % copies * Keys + key[i]], v[i]);
}
template <typename T>
__global__ void privatised(const int *key, const float *v, T *sums, int n) {
    __shared__ T mine[Keys];
    if (threadIdx.x < Keys) mine[threadIdx.x] = 0;
    __syncthreads();
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x) atomicAdd(&mine[key[i]], T(v[i] * 1000));
    __syncthreads();
    if (threadIdx.x < Keys) atomicAdd(&sums[threadIdx.x], mine[threadIdx.x]);
}
__global__ void runs(const int *key, const float *v, float *sums, int each) {
    int first = (blockIdx.x * blockDim.x + threadIdx.x) * each, k = key[first];
    float s = 0;
    for (int i = first; i < first + each; i++) {
        if (key[i] != k) atomicAdd(&sums[k], s), s = 0, k = key[i];
        s += v[i];
    }
    atomicAdd(&sums[k], s);
}

int main() {
    const int n = 1 << 22;
    int *few = device_array<int>(n, [](size_t) { return int(next_random() % Keys); });
    int *many = device_array<int>(n, [](size_t) { return int(next_random() % 50000); });
    int *sorted = device_array<int>(n, [](size_t i) { return int(i * 50000 / n); });
    float *v = random_floats(n), *sums = zeros<float>(50000);
    double *exact = zeros<double>(Keys);
    int *fixed = zeros<int>(Keys);
    scatter<<<n / 256, 256>>>(few, v, sums, 1);
    scatter<<<n / 256, 256>>>(few, v, sums, 64);
    scatter<<<n / 256, 256>>>(many, v, sums, 1);
    privatised<<<512, 128>>>(few, v, exact, n);
    privatised<<<512, 512>>>(few, v, fixed, n);
    runs<<<n / 16 / 128, 128>>>(sorted, v, sums, 16);
    return finish();
}
