// Compares row softmaxes: thread per row in double and float, shared tree, warp passes, online, registers.
#include "../samples/arrays.cuh"

constexpr int R = 4096, C = 1024;
template <typename T>
__global__ void serial(const float *in, float *out) {
    int o = (blockIdx.x * blockDim.x + threadIdx.x) * C;
    T m = -1e30f, s = 0;
    for (int c = 0; c < C; c++) m = fmax(m, T(in[o + c]));
    for (int c = 0; c < C; c++) s += exp(in[o + c] - m);
    for (int c = 0; c < C; c++) out[o + c] = exp(in[o + c] - m) / s;
}
template <bool Max>
__device__ float over_block(float v) {
    __shared__ float t[128];
    t[threadIdx.x] = v;
    __syncthreads();
    for (int d = 64; d; d /= 2) {
        if (threadIdx.x < d) t[threadIdx.x] = v = Max ? fmaxf(v, t[threadIdx.x + d]) : v + t[threadIdx.x + d];
        __syncthreads();
    }
    return t[0];
}
template <bool Max>
__device__ float over_warp(float v) {
    for (int d = 16; d; d /= 2) {
        float u = __shfl_xor_sync(~0u, v, d);
        v = Max ? fmaxf(u, v) : u + v;
    }
    return v;
}
template <int Threads>
__global__ void three_passes(const float *in, float *out) {
    in += blockIdx.x * C, out += blockIdx.x * C;
    float m = -1e30f, s = 0;
    for (int c = threadIdx.x; c < C; c += Threads) m = fmaxf(m, in[c]);
    m = Threads == 32 ? over_warp<true>(m) : over_block<true>(m);
    for (int c = threadIdx.x; c < C; c += Threads) s += out[c] = expf(in[c] - m);
    s = Threads == 32 ? over_warp<false>(s) : over_block<false>(s);
    for (int c = threadIdx.x; c < C; c += Threads) out[c] /= s;
}
__global__ void online(const float *in, float *out) {
    int o = (blockIdx.x * blockDim.y + threadIdx.y) * C;
    float m = -1e30f, s = 0;
    for (int c = threadIdx.x; c < C; c += 32) {
        float v = in[o + c];
        if (v > m) s *= expf(m - v), m = v;
        s += expf(v - m);
    }
    float top = over_warp<true>(m), scale = 1 / over_warp<false>(s * expf(m - top));
    for (int c = threadIdx.x; c < C; c += 32) out[o + c] = expf(in[o + c] - top) * scale;
}
__global__ void registers(const float *in, float *out) {
    int o = (blockIdx.x * blockDim.y + threadIdx.y) * C + threadIdx.x;
    float v[32], m = -1e30f, s = 0;
#pragma unroll
    for (int k = 0; k < 32; k++) m = fmaxf(m, v[k] = in[o + k * 32]);
    m = over_warp<true>(m);
#pragma unroll
    for (int k = 0; k < 32; k++) s += v[k] = __expf(v[k] - m);
    s = 1 / over_warp<false>(s);
#pragma unroll
    for (int k = 0; k < 32; k++) out[o + k * 32] = v[k] * s;
}

int main() {
    float *in = random_floats(R * C), *out = zeros<float>(R * C);
    serial<double><<<R / 2 / 64, 64>>>(in, out);  // half the rows
    serial<float><<<R / 128, 128>>>(in, out);
    three_passes<128><<<R, 128>>>(in, out);
    three_passes<32><<<R, 32>>>(in, out);
    online<<<R / 8, dim3(32, 8)>>>(in, out);
    registers<<<R / 4, dim3(32, 4)>>>(in, out);
    return finish();
}
