// Measures atomics. They add 0, which the compiler cannot know, so memory stays zeros.
#pragma once

#include "memory.cuh"

/// Each warp updates `lanes` words, `stride` apart, in one of `places` places a line apart.
template <typename T>
__global__ void update(T* zeros, int stride, int lanes, unsigned places, int rounds) {
  const int lane = threadIdx.x % 32;
  const T zero = zeros[first_index() + (1 << 22)];
  for (int round = 0; round < rounds && lane < lanes; ++round) {
    const unsigned place = scramble(first_index() / 32 * rounds + round) % places;
    atomicAdd(zeros + lane * stride + place * 32, zero);
  }
}

/// Every lane of a warp updates one word.
__global__ void update_shared(float* zeros, int rounds) {
  __shared__ float words[1024];
  const float one = zeros[threadIdx.x] + 1;
  words[threadIdx.x] = 0;
  __syncthreads();
#pragma unroll 4
  for (int round = 0; round < rounds; ++round) atomicAdd(words + threadIdx.x / 32 * 32, one);
  __syncthreads();
  if (words[threadIdx.x] == -1) zeros[0] = 0;
}

inline void measure_atomics(const Rig& rig) {
  const int grid = rig.full_grid(), warps = grid * 8;
  const auto request = [&](auto* zeros, int stride, int lanes, unsigned places) {
    return seconds_each(16,
                        [&](int n) { update<<<grid, 256>>>(zeros, stride, lanes, places, n); }) /
           warps;
  };
  int* words = rig.as<int>();
  print("atomic_seconds", request(words, 0, 32, 1) / 32);
  print("atomic_float_seconds", request(rig.as<float>(), 0, 32, 1) / 32);
  print("atomic_double_seconds", request(rig.as<double>(), 0, 32, 1) / 32);
  // Neighbouring lines share a slice of L2, and wait for each other.
  const double one_line = request(words, 1, 32, 1);
  print("atomic_line_seconds", one_line);
  constexpr int kLines = 8;
  print("atomic_slice_bytes", 128 * kLines * request(words, 1, 32, kLines) / one_line);
  print("atomic_sectors", 4 / request(words, 1, 32, 1 << 14));
  print("atomic_scattered", 32 / request(words, 32 * 33, 32, 1 << 14));

  constexpr int kWarps = 32, kLanes = 32;
  // A float's is a loop of compare-and-swap, which one lane leaves each time round.
  print("shared_retry_interval", rig.clock / kWarps / kLanes * seconds_each(32, [&](int n) {
                                   update_shared<<<1, kWarps * kLanes>>>(rig.as<float>(), n);
                                 }));
  print("shared_retry_latency", rig.clock / kLanes * seconds_each(32, [&](int n) {
                                  update_shared<<<1, kLanes>>>(rig.as<float>(), n);
                                }));
}
