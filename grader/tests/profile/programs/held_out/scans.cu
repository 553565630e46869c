// Compares prefix sums of 1024-element segments: serial, Hillis-Steele, Brent-Kung plain and padded, shuffles, warp carry.
#include "../samples/arrays.cuh"

__global__ void serial(const int *in, int *out) {
    int o = (blockIdx.x * blockDim.x + threadIdx.x) * 1024, s = 0;
    for (int k = 0; k < 1024; k++) out[o + k] = s += in[o + k];
}
__global__ void hillis_steele(const int *in, int *out) {
    __shared__ int s[1024];
    int t = threadIdx.x, i = blockIdx.x * 1024 + t;
    s[t] = in[i];
    for (int d = 1; d < 1024; d *= 2) {
        __syncthreads();
        int v = t >= d ? s[t - d] : 0;
        __syncthreads();
        s[t] += v;
    }
    out[i] = s[t];
}
template <int Pad>
__global__ void brent_kung(const int *in, int *out) {
    __shared__ int s[1056];
    auto at = [](int i) { return i + Pad * (i >> 5); };
    int t = threadIdx.x, o = blockIdx.x * 1024;
    s[at(t)] = in[o + t], s[at(t + 512)] = in[o + t + 512];
    for (int d = 1; d <= 512; d *= 2) {
        __syncthreads();
        int i = (t + 1) * 2 * d - 1;
        if (i < 1024) s[at(i)] += s[at(i - d)];
    }
    for (int d = 256; d; d /= 2) {
        __syncthreads();
        int i = (t + 1) * 2 * d - 1;
        if (i + d < 1024) s[at(i + d)] += s[at(i)];
    }
    __syncthreads();
    out[o + t] = s[at(t)], out[o + t + 512] = s[at(t + 512)];
}
__device__ int warp_scan(int v) {
    for (int d = 1; d < 32; d *= 2) {
        int u = __shfl_up_sync(~0u, v, d);
        if (threadIdx.x % 32 >= d) v += u;
    }
    return v;
}
__global__ void shuffles(const int *in, int *out) {
    __shared__ int totals[32];
    int t = threadIdx.x, i = blockIdx.x * 1024 + t, v = warp_scan(in[i]);
    if (t % 32 == 31) totals[t / 32] = v;
    __syncthreads();
    if (t < 32) totals[t] = warp_scan(totals[t]);
    __syncthreads();
    out[i] = v + (t >= 32 ? totals[t / 32 - 1] : 0);
}
__global__ void carrying(const int4 *in, int4 *out) {
    int o = (blockIdx.x * blockDim.y + threadIdx.y) * 256, carry = 0;
    for (int k = threadIdx.x; k < 256; k += 32) {
        int4 v = in[o + k];
        v.y += v.x, v.z += v.y, v.w += v.z;
        int end = carry + warp_scan(v.w), b = end - v.w;
        out[o + k] = make_int4(v.x + b, v.y + b, v.z + b, end);
        carry = __shfl_sync(~0u, end, 31);
    }
}

int main() {
    const int segments = 2560, n = segments * 1024;
    int *in = device_array<int>(n, [](size_t) { return int(next_random() % 100); }), *out = zeros<int>(n);
    serial<<<segments / 64, 64>>>(in, out);
    hillis_steele<<<segments, 1024>>>(in, out);
    brent_kung<0><<<segments, 512>>>(in, out);
    brent_kung<1><<<segments, 512>>>(in, out);
    shuffles<<<segments, 1024>>>(in, out);
    carrying<<<segments / 4, dim3(32, 4)>>>((int4 *)in, (int4 *)out);
    return finish();
}
