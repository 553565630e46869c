// Compares moving particles stored as linked lists, indexed records, records, separate arrays and float4s, and launch shapes.
#include "../samples/arrays.cuh"

struct Particle { float x[3], v[3], mass, charge; int next; };
__device__ void advance(Particle &p, float dt) {
    for (int k = 0; k < 3; k++) p.x[k] += p.v[k] * dt;
}
__global__ void lists(Particle *p, const int *order, int length, float dt) {
    for (int i = order[(blockIdx.x * blockDim.x + threadIdx.x) * length]; i >= 0; i = p[i].next) advance(p[i], dt);
}
__global__ void indexed(Particle *p, const int *order, float dt) { advance(p[order[blockIdx.x * blockDim.x + threadIdx.x]], dt); }
__global__ void records(Particle *p, float dt) { advance(p[blockIdx.x * blockDim.x + threadIdx.x], dt); }
__global__ void separate(float *x, const float *v, int n, float dt) {
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x)
        for (int k = 0; k < 3; k++) x[k * n + i] += v[k * n + i] * dt;
}
__global__ void packed(float4 *x, const float4 *v, float dt) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    float4 a = x[i], b = v[i];
    x[i] = make_float4(a.x + b.x * dt, a.y + b.y * dt, a.z + b.z * dt, a.w + b.w * dt);
}

int main() {
    const int n = 3 << 20, length = 512;
    std::vector<int> o(n), next(n);
    for (int i = 0; i < n; i++) {
        int j = next_random() % (i + 1);
        o[i] = o[j], o[j] = i;
    }
    for (int i = 0; i < n; i++) next[o[i]] = (i + 1) % length ? o[i + 1] : -1;
    int *order = device_array<int>(n, [&](size_t i) { return o[i]; });
    Particle *p = device_array<Particle>(n, [&](size_t i) { return Particle{{float(i % 97), 1, 2}, {1, float(i % 13), -1}, 1, 1, next[i]}; });
    float *x = random_floats(3 * n), *v = random_floats(3 * n);
    lists<<<n / length / 64, 64>>>(p, order, length, 0.01f);
    indexed<<<n / 256, 256>>>(p, order, 0.01f);
    records<<<n / 8, 8>>>(p, 0.01f);
    records<<<n / 256, 256>>>(p, 0.01f);
    separate<<<8, 1024>>>(x, v, n, 0.01f);
    separate<<<n / 512, 512>>>(x, v, n, 0.01f);
    packed<<<3 * n / 4 / 256, 256>>>((float4 *)x, (float4 *)v, 0.01f);
    return finish();
}
