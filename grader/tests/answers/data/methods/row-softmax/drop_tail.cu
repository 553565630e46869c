// expect: wrong-output
// Leaves terms more than 16 below the lane's maximum out of the sum: 20000 at -16.5 give 1.4e-3 (per lane 4e-5; all lanes are dropped in the merge).
// Check your work:  ./grade check row-softmax

#include <cmath>

constexpr int kWarpSize = 32;
constexpr unsigned kAllLanes = 0xffffffff;

// Every lane gets the sum of `value` over the warp. All 32 lanes must call it.
__device__ float warp_sum(float value) {
  for (int bit = kWarpSize / 2; bit > 0; bit /= 2) {
    value += __shfl_xor_sync(kAllLanes, value, bit);
  }
  return value;
}

__global__ void softmax(const float* in, float* out, int rows, int cols) {
  int r = blockIdx.x * 4 + threadIdx.y;
  if (r >= rows) return;
  in += r * cols;
  out += r * cols;
  float m = -1e30f, s = 0;
  for (int c = threadIdx.x; c < cols; c += 32) {
    float v = in[c], top = fmaxf(m, v);
    s = s * __expf(m - top) + __expf(v - top);
    m = top;
  }
  float all = m;
  for (int d = 16; d; d /= 2) all = fmaxf(all, __shfl_xor_sync(kAllLanes, all, d));
  s = warp_sum(m - all < -16.f ? 0.f : s * __expf(m - all));
  for (int c = threadIdx.x; c < cols; c += 32) out[c] = __fdividef(__expf(in[c] - all), s);
}
