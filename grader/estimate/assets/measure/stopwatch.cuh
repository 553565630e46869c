// Times kernels, and prints the lines of a card's file.
#pragma once

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <vector>

inline void require(cudaError_t error) {
  if (error == cudaSuccess) return;
  std::fprintf(stderr, "%s\n", cudaGetErrorString(error));
  std::exit(1);
}

inline int attribute(cudaDeviceAttr which) {
  int value = 0;
  require(cudaDeviceGetAttribute(&value, which, 0));
  return value;
}

inline double print(const char* key, double value) {
  std::printf("%s: %.4g\n", key, value);
  return value;
}

inline void print_whole(const char* key, long long value) { std::printf("%s: %lld\n", key, value); }

__global__ void spin(long long cycles) {
  const long long start = clock64();
  while (clock64() - start < cycles) {
  }
}

/// The median seconds of `work`. It is queued behind a wait, so the host's speed does not count.
template <typename Work, typename Before>
double seconds_of(Work work, Before before) {
  cudaEvent_t start, stop;
  require(cudaEventCreate(&start));
  require(cudaEventCreate(&stop));
  std::vector<float> times(9);
  for (float& time : times) {
    before();
    spin<<<1, 1>>>(2'000'000);
    cudaEventRecord(start);
    work();
    cudaEventRecord(stop);
    require(cudaEventSynchronize(stop));
    require(cudaGetLastError());
    cudaEventElapsedTime(&time, start, stop);
  }
  cudaEventDestroy(start);
  cudaEventDestroy(stop);
  std::sort(times.begin(), times.end());
  return times[times.size() / 2] / 1e3;
}

/// The seconds that `work(n)` takes for each unit of n, free of any fixed cost.
template <typename Work, typename Before>
double seconds_each(long long n, Work work, Before before) {
  return (seconds_of([&] { work(2 * n); }, before) - seconds_of([&] { work(n); }, before)) / n;
}

template <typename Work>
double seconds_each(long long n, Work work) {
  return seconds_each(n, work, [] {});
}

/// What all measurements use.
struct Rig {
  int multiprocessors, threads;  ///< Threads that one multiprocessor holds.
  long long l2_bytes;
  char* memory;  ///< Zeros.
  long long bytes;
  double clock = 0;

  int full_grid() const { return multiprocessors * (threads / 256); }
  template <typename T>
  T* as() const {
    return reinterpret_cast<T*>(memory);
  }
};
