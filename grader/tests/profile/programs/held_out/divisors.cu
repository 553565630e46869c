// Compares greatest common divisors: subtraction, 64-bit and 32-bit Euclid, one block, binary by shifts and by ffs.
#include "../samples/arrays.cuh"

__global__ void subtracting(const uint2 *in, unsigned *out) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    unsigned a = in[i].x % 4000 + 1, b = in[i].y % 4000 + 1;
    while (a != b)
        if (a > b) a -= b;
        else b -= a;
    out[i] = a;
}
template <typename T>
__global__ void euclid(const T *in, T *out, int n) {
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x) {
        T a = in[2 * i], b = in[2 * i + 1];
        while (b) {
            T r = a % b;
            a = b, b = r;
        }
        out[i] = a;
    }
}
__global__ void shifting(const uint2 *in, unsigned *out) {
    int i = blockIdx.x * blockDim.x + threadIdx.x, twos = 0;
    unsigned a = in[i].x, b = in[i].y;
    while (!((a | b) & 1)) a /= 2, b /= 2, twos++;
    while (a != b) {
        if (a % 2 == 0) a /= 2;
        else if (b % 2 == 0) b /= 2;
        else if (a > b) a -= b;
        else b -= a;
    }
    out[i] = a << twos;
}
__global__ void counting_zeros(const uint2 *in, unsigned *out) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    unsigned a = in[i].x, b = in[i].y, twos = __ffs(a | b) - 1;
    a >>= __ffs(a) - 1;
    do {
        b >>= __ffs(b) - 1;
        unsigned low = min(a, b);
        b = max(a, b) - low, a = low;
    } while (b);
    out[i] = a << twos;
}

int main() {
    typedef unsigned long long Wide;
    const int n = 1 << 20;
    unsigned *in = device_array<unsigned>(2 * n, [](size_t) { return next_random() + 1; }), *out = zeros<unsigned>(n);
    Wide *wide = device_array<Wide>(n, [](size_t) { Wide high = next_random(); return (high << 31) + next_random() + 1; });
    Wide *wide_out = zeros<Wide>(n / 2);
    subtracting<<<n / 16 / 128, 128>>>((uint2 *)in, out);
    euclid<<<n / 2 / 256, 256>>>(wide, wide_out, n / 2);
    euclid<<<1, 512>>>(in, out, n / 8);
    euclid<<<n / 256, 256>>>(in, out, n);
    shifting<<<n / 4 / 256, 256>>>((uint2 *)in, out);
    counting_zeros<<<n / 256, 256>>>((uint2 *)in, out);
    return finish();
}
