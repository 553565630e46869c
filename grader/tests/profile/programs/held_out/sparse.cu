// Compares sparse matrix-vector products on uneven rows: COO atomics, CSR by thread, warp and four lanes, ELL, banded.
#include "../samples/arrays.cuh"

__global__ void coo(const int *row, const int *col, const float *val, const float *x, float *y, int count) {
    int k = blockIdx.x * blockDim.x + threadIdx.x;
    if (k < count) atomicAdd(&y[row[k]], val[k] * x[col[k]]);
}
template <int Lanes>
__global__ void csr(const int *start, const int *col, const float *val, const float *x, float *y) {
    int i = blockIdx.x * blockDim.x + threadIdx.x, r = i / Lanes;
    float s = 0;
    for (int k = start[r] + i % Lanes; k < start[r + 1]; k += Lanes) s += val[k] * x[col[k]];
    for (int d = Lanes / 2; d; d /= 2) s += __shfl_down_sync(~0u, s, d, Lanes);
    if (i % Lanes == 0) y[r] = s;
}
__global__ void ell(const int *col, const float *val, const float *x, float *y, int n, int width) {
    int r = blockIdx.x * blockDim.x + threadIdx.x;
    float s = 0;
    for (int k = 0; k < width; k++) {
        int c = col[k * n + r];
        if (c >= 0) s += val[k * n + r] * x[c];
    }
    y[r] = s;
}

int main() {
    const int n = 160000, width = 96;
    std::vector<int> s(n + 1), rows, cols;
    for (int r = 0; r < n; r++) {
        int length = next_random() % 16 ? 8 + next_random() % 32 : width;
        for (int k = 0; k < length; k++) rows.push_back(r), cols.push_back(next_random() % n);
        s[r + 1] = rows.size();
    }
    const int count = s[n];
    int *start = device_array<int>(n + 1, [&](size_t i) { return s[i]; });
    int *row = device_array<int>(count, [&](size_t i) { return rows[i]; });
    int *col = device_array<int>(count, [&](size_t i) { return cols[i]; });
    int *band = device_array<int>(count, [&](size_t i) { return int(rows[i] + i - s[rows[i]]) % n; });
    int *padded = device_array<int>(n * width, [&](size_t i) { int r = i % n, k = s[r] + i / n; return k < s[r + 1] ? cols[k] : -1; });
    float *val = random_floats(count), *padded_val = random_floats(n * width), *x = random_floats(n), *y = zeros<float>(n);
    coo<<<(count + 255) / 256, 256>>>(row, col, val, x, y, count);
    csr<1><<<n / 128, 128>>>(start, col, val, x, y);
    csr<32><<<n / 8, 256>>>(start, col, val, x, y);
    csr<4><<<n / 64, 256>>>(start, col, val, x, y);
    ell<<<n / 256, 256>>>(padded, padded_val, x, y, n, width);
    csr<4><<<n / 64, 256>>>(start, band, val, x, y);
    return finish();
}
