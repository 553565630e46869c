// Compares all-pairs gravity: double, float with division, rsqrt, shared tiles, sliced with atomics, warp per body.
#include "../samples/arrays.cuh"

template <typename T>
__global__ void textbook(const float4 *p, float *a, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    T x = 0, y = 0, z = 0;
    for (int j = 0; j < n; j++) {
        T dx = p[j].x - p[i].x, dy = p[j].y - p[i].y, dz = p[j].z - p[i].z;
        T d = sqrt(dx * dx + dy * dy + dz * dz + T(0.01)), f = p[j].w / (d * d * d);
        x += f * dx, y += f * dy, z += f * dz;
    }
    a[3 * i] = x, a[3 * i + 1] = y, a[3 * i + 2] = z;
}
__device__ void pull(float4 me, float4 q, float *s) {
    float dx = q.x - me.x, dy = q.y - me.y, dz = q.z - me.z;
    float r = rsqrtf(dx * dx + dy * dy + dz * dz + 0.01f), f = q.w * r * r * r;
    s[0] += f * dx, s[1] += f * dy, s[2] += f * dz;
}
__global__ void reciprocal(const float4 *p, float *a, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    float s[3] = {};
    for (int j = 0; j < n; j++) pull(p[i], p[j], s);
    for (int k = 0; k < 3; k++) a[3 * i + k] = s[k];
}
template <bool Sliced>
__global__ void tiles(const float4 *p, float *a, int n) {
    __shared__ float4 t[128];
    int i = blockIdx.x * 128 + threadIdx.x;
    float4 me = p[i];
    float s[3] = {};
    for (int b = blockIdx.y * 128; b < n; b += gridDim.y * 128) {
        t[threadIdx.x] = p[b + threadIdx.x];
        __syncthreads();
#pragma unroll 8
        for (int j = 0; j < 128; j++) pull(me, t[j], s);
        __syncthreads();
    }
    for (int k = 0; k < 3; k++)
        if (Sliced) atomicAdd(&a[3 * i + k], s[k]);
        else a[3 * i + k] = s[k];
}
__global__ void warp_bodies(const float4 *p, float *a, int n) {
    int i = blockIdx.x * blockDim.y + threadIdx.y;
    float s[3] = {};
    for (int j = threadIdx.x; j < n; j += 32) pull(p[i], p[j], s);
    for (int k = 0; k < 3; k++) {
        for (int d = 16; d; d /= 2) s[k] += __shfl_down_sync(~0u, s[k], d);
        if (threadIdx.x == 0) a[3 * i + k] = s[k];
    }
}

int main() {
    const int n = 3840;
    float4 *p = (float4 *)device_array<float>(4 * n, [](size_t) { return (1 + next_random() % 10000) / 10000.0f; });
    float *a = zeros<float>(3 * n), *total = zeros<float>(3 * n);
    textbook<double><<<n / 256, 256>>>(p, a, n);
    textbook<float><<<n / 256, 256>>>(p, a, n);
    reciprocal<<<n / 32, 32>>>(p, a, n);
    tiles<false><<<n / 128, 128>>>(p, a, n);
    tiles<true><<<dim3(n / 128, 30), 128>>>(p, total, n);
    warp_bodies<<<n / 8, dim3(32, 8)>>>(p, a, n);
    return finish();
}
