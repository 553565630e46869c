#pragma once

template <typename T, int kStep>
__global__ void __launch_bounds__(128) scale(const T* in, float* out) {
  out[threadIdx.x] = static_cast<float>(in[threadIdx.x]) * kStep;
}
