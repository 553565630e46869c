// One launch for each thing that a profile should name.
__global__ void strided(const float *in, float *out) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    out[i * 32] = in[i];
}
__global__ void conflicted(float *out) {
    __shared__ float tile[32][32];
    for (int i = threadIdx.x; i < 1024; i += blockDim.x) tile[i / 32][i % 32] = i;
    __syncthreads();
    float sum = 0;
    for (int k = 0; k < 32; k++) sum += tile[threadIdx.x % 32][k] * tile[threadIdx.x % 32][(k * out[0] > 1) + 7];
    out[1 + blockIdx.x * blockDim.x + threadIdx.x] = sum;
}
__global__ void contended(const float *in, float *total) { atomicAdd(total, in[blockIdx.x * blockDim.x + threadIdx.x]); }
__global__ void lonely(const float *in, float *out, int n) {
    for (int i = threadIdx.x; i < n; i += blockDim.x) out[i] = in[i];
}
__global__ void __launch_bounds__(1024, 2) spilling(const float *in, float *out, int rounds) {
    float v[48];
    for (int k = 0; k < 48; k++) v[k] = in[threadIdx.x + k];
    for (int r = 0; r < rounds; r++)
        for (int k = 0; k < 48; k++) v[k] += v[(k + 1) % 48] * 0.5f;
    float sum = 0;
    for (int k = 0; k < 48; k++) sum += v[k];
    out[threadIdx.x] = sum;
}
__global__ void mixed(float *out) {
    float x = out[blockIdx.x * blockDim.x + threadIdx.x];
    for (int k = 0; k < 100; k++) x = x * 0.9 + 0.1;
    out[blockIdx.x * blockDim.x + threadIdx.x] = x;
}

int main() {
    const int n = 1 << 19;
    float *in, *out;
    cudaMalloc(&in, n * 4), cudaMemset(in, 0, n * 4);
    cudaMalloc(&out, n * 128), cudaMemset(out, 0, n * 4);
    strided<<<n / 256, 256>>>(in, out);
    conflicted<<<528, 256>>>(out);
    contended<<<256, 256>>>(in, out);
    lonely<<<1, 64>>>(in, out, n / 8);
    spilling<<<1, 1024>>>(in, out, 4);
    lonely<<<1, 32, 48000>>>(in, out, 1);
    mixed<<<256, 256>>>(out);
    cudaFree(in), cudaFree(out);
}
