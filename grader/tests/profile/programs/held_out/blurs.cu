// Compares 5x5 binomial blurs: column order, row order, shared tile, two separable passes, sliding window.
#include "../samples/arrays.cuh"

constexpr int W = 1536, H = 1024, P = W + 4;  // the input has a border of two pixels
__constant__ float tap[5] = {0.0625f, 0.25f, 0.375f, 0.25f, 0.0625f};
__device__ float five(const float *p, int step) {
    float s = 0;
    for (int k = 0; k < 5; k++) s += tap[k] * p[k * step];
    return s;
}
template <bool Swapped>
__global__ void direct(const float *in, const float *weights, float *out) {
    int a = blockIdx.x * blockDim.x + threadIdx.x, b = blockIdx.y * blockDim.y + threadIdx.y;
    int x = Swapped ? b : a, y = Swapped ? a : b;
    float s = 0;
    for (int j = 0; j < 5; j++)
        for (int i = 0; i < 5; i++) s += weights[j * 5 + i] * in[(y + j) * P + x + i];
    out[y * W + x] = s;
}
__global__ void tiled(const float *in, float *out) {
    __shared__ float t[20][20];
    int x = blockIdx.x * 16, y = blockIdx.y * 16;
    for (int k = threadIdx.y * 16 + threadIdx.x; k < 400; k += 256) t[k / 20][k % 20] = in[(y + k / 20) * P + x + k % 20];
    __syncthreads();
    float s = 0;
    for (int j = 0; j < 5; j++) s += tap[j] * five(&t[threadIdx.y + j][threadIdx.x], 1);
    out[(y + threadIdx.y) * W + x + threadIdx.x] = s;
}
__global__ void pass(const float *in, float *out, int pitch, int step) {
    int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y;
    out[y * W + x] = five(in + y * pitch + x, step);
}
__global__ void sliding(const float *__restrict__ in, float *__restrict__ out, int rows) {
    int x = blockIdx.x * blockDim.x + threadIdx.x, top = blockIdx.y * rows;
    float r[5] = {};
    for (int y = top; y < top + rows + 4; y++) {
        for (int k = 0; k < 4; k++) r[k] = r[k + 1];
        r[4] = five(in + y * P + x, 1);
        if (y >= top + 4) out[(y - 4) * W + x] = five(r, 1);
    }
}

int main() {
    float *in = random_floats(P * (H + 4)), *mid = zeros<float>(W * (H + 4)), *out = zeros<float>(W * H);
    float *weights = device_array<float>(25, [](size_t i) { int t[] = {1, 4, 6, 4, 1}; return t[i / 5] * t[i % 5] / 256.0f; });
    direct<true><<<dim3(H / 32, W / 8), dim3(32, 8)>>>(in, weights, out);
    direct<false><<<dim3(W / 32, H / 8), dim3(32, 8)>>>(in, weights, out);
    tiled<<<dim3(W / 16, H / 16), dim3(16, 16)>>>(in, out);
    pass<<<dim3(W / 128, H + 4), 128>>>(in, mid, P, 1);
    pass<<<dim3(W / 128, H), 128>>>(mid, out, W, W);
    sliding<<<dim3(W / 128, H / 32), 128>>>(in, out, 32);
    return finish();
}
