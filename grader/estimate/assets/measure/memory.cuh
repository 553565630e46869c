// Measures the caches and DRAM, and copies to and from the host.
#pragma once

#include "stopwatch.cuh"

__device__ inline long long first_index() { return blockIdx.x * 1LL * blockDim.x + threadIdx.x; }
__device__ inline long long all_threads() { return gridDim.x * 1LL * blockDim.x; }

__device__ inline unsigned scramble(unsigned x) {
  x = (x ^ x >> 16) * 0x7feb352dU;
  x = (x ^ x >> 15) * 0x846ca68bU;
  return x ^ x >> 16;
}

/// Each load waits for the one before, as the compiler cannot know that it gives 0.
__global__ void chase(int* zeros, unsigned lines, int steps) {
  unsigned line = 0;
  int value = 0;
#pragma unroll 16
  for (int step = 0; step < steps; ++step) {
    value = (zeros + 32 * line)[value];
    line = line + 1 == lines ? 0 : line + 1;
  }
  if (value != 0) zeros[0] = value;
}

__global__ void chase_shared(int* zeros, int steps) {
  __shared__ int words[32];
  words[threadIdx.x] = zeros[threadIdx.x];
  __syncthreads();
  int value = 0;
#pragma unroll 16
  for (int step = 0; step < steps; ++step) value = words[value];
  if (value != 0) zeros[0] = value;
}

/// Each lane reads its own line of L1, in its own bank.
__global__ void read_lines(const int* zeros, int* sink, int mask, int rounds) {
  const int* own = zeros + 33 * (threadIdx.x % 32);
  int sum = 0;
#pragma unroll 8
  for (int round = 0; round < rounds; ++round) sum += __ldca(own + (round & mask) * 32 * 33);
  if (sum != 0) *sink = sum;
}

/// Reads `count` vectors past L1, round and round the first `wrap`.
__global__ void read_stream(int4* zeros, unsigned wrap, long long count) {
  int sum = 0;
#pragma unroll 8
  for (long long i = first_index(); i < count; i += all_threads()) {
    const int4 value = __ldcg(zeros + static_cast<unsigned>(i) % wrap);
    sum += value.x + value.y + value.z + value.w;
  }
  if (sum != 0) zeros->x = sum;
}

__global__ void write_stream(int4* zeros, unsigned mask, long long count) {
  for (long long i = first_index(); i < count; i += all_threads()) zeros[i & mask] = {};
}

__global__ void copy_stream(const int4* from, int4* to) { to[first_index()] = from[first_index()]; }

/// Each thread has one load in flight, so the time of a round is the latency under load.
__global__ void copy_rounds(const int* from, int* to, int rounds) {
#pragma unroll 1
  for (long long i = first_index(); i < rounds * all_threads(); i += all_threads()) to[i] = from[i];
}

template <bool Writes>
__global__ void scatter(int* zeros, unsigned mask, long long count) {
  int sum = 0;
#pragma unroll 4
  for (long long i = first_index(); i < count; i += all_threads()) {
    int* word = zeros + (scramble(i) & mask);
    if (Writes) {
      *word = 0;
    } else {
      sum += __ldcg(word);
    }
  }
  if (sum != 0) zeros[0] = sum;
}

/// Leaves L2 full of clean lines that no measurement uses.
inline void flush(const Rig& rig) {
  const long long count = rig.bytes / 4 / sizeof(int4);
  read_stream<<<rig.full_grid(), 256>>>(rig.as<int4>() + 3 * count, count, count);
}

inline long long power_of_two_within(long long limit) {
  long long power = 1;
  while (2 * power <= limit) power *= 2;
  return power;
}

/// The size, from `least` up, at which `cost` has risen half-way to what it is at `most`.
template <typename Cost>
long long capacity_between(long long least, long long most, Cost cost) {
  const double half_way = (cost(least) + cost(most)) / 2;
  for (int halving = 0; halving < 8; ++halving) {
    const long long middle = (least + most) / 2;
    (cost(middle) < half_way ? least : most) = middle;
  }
  return least;
}

inline void measure_latencies(const Rig& rig) {
  int* zeros = rig.as<int>();
  const auto latency = [&](long long bytes) {
    return rig.clock * seconds_each(std::max(bytes / 128, 16384LL),
                                    [&](int n) { chase<<<1, 1>>>(zeros, bytes / 128, n); });
  };
  print("shared_latency",
        rig.clock * seconds_each(8192, [&](int n) { chase_shared<<<1, 32>>>(zeros, n); }));
  print("l1_latency", latency(4096));
  print("l2_latency", latency(1 << 20));
  print("dram_latency",
        rig.clock * seconds_each(
                        8192, [&](int n) { chase<<<1, 1>>>(zeros, ~0U, n); }, [&] { flush(rig); }));
  int* second_half = zeros + rig.bytes / 2 / sizeof(int);
  const int rounds = rig.bytes / 16 / sizeof(int) / (rig.full_grid() * 256);
  print("dram_loaded_latency", rig.clock * seconds_each(rounds, [&](int n) {
                                 copy_rounds<<<rig.full_grid(), 256>>>(zeros, second_half, n);
                               }));
  print_whole("l1_bytes", capacity_between(4096, 1 << 20, latency));
  constexpr int kWarps = 32, kLines = 32;
  print("l1_line_interval", rig.clock / kWarps / kLines * seconds_each(512, [&](int n) {
                              read_lines<<<1, kWarps * 32>>>(zeros, zeros, 7, n);
                            }));
}

/// `prefix` is "link" for one multiprocessor's way to L2, and "l2" for all together.
inline void measure_l2(const Rig& rig, const char* prefix, int blocks, int threads) {
  const long long bytes = power_of_two_within(rig.l2_bytes / 6), count = 512LL * blocks * threads;
  const auto rate = [&](const char* name, int unit, auto work) {
    std::printf("%s_", prefix);
    print(name, unit / seconds_each(count, work));
  };
  rate("read_bytes", sizeof(int4), [&](long long n) {
    read_stream<<<blocks, threads>>>(rig.as<int4>(), bytes / sizeof(int4), n);
  });
  rate("write_bytes", sizeof(int4), [&](long long n) {
    write_stream<<<blocks, threads>>>(rig.as<int4>(), bytes / sizeof(int4) - 1, n);
  });
  rate("scattered_reads", 1, [&](long long n) {
    scatter<false><<<blocks, threads>>>(rig.as<int>(), bytes / sizeof(int) - 1, n);
  });
  rate("scattered_writes", 1, [&](long long n) {
    scatter<true><<<blocks, threads>>>(rig.as<int>(), bytes / sizeof(int) - 1, n);
  });
}

inline void measure_dram(const Rig& rig) {
  const int grid = rig.full_grid();
  int4* zeros = rig.as<int4>();
  const long long quarter = rig.bytes / 4 / sizeof(int4);
  const auto cold = [&] { flush(rig); };
  const auto read = [&](long long n) { read_stream<<<grid, 256>>>(zeros, ~0U, n); };
  const auto copy = [&](long long n) { copy_stream<<<n / 256, 256>>>(zeros, zeros + quarter); };
  print("dram_read_bytes", sizeof(int4) / seconds_each(quarter, read, cold));
  const double copy_each = seconds_each(quarter / 2, copy, cold);
  const double rate = print("dram_copy_bytes", 2 * sizeof(int4) / copy_each);
  // A kernel ends while its last stores are still in L2, so a copy ends sooner than its rate says.
  const double saved = copy_each * (quarter / 2) + seconds_of([&] { copy(256); }, cold) -
                       seconds_of([&] { copy(quarter / 2); }, cold);
  print_whole("l2_dirty_bytes", std::max(0.0, saved * rate));

  const auto scattered_read = [&](long long bytes) {
    return seconds_each(
        1 << 24,
        [&](long long n) {
          scatter<false><<<grid, 256>>>(rig.as<int>(), bytes / sizeof(int) - 1, n);
        },
        cold);
  };
  // A read misses with the chance 1 - usable / bytes. L2 holds less than its size, where each half
  // of the card keeps a copy of what it reads.
  const double large = rig.bytes / 2, small = power_of_two_within(4 * rig.l2_bytes);
  const double at_large = scattered_read(large), at_small = scattered_read(small);
  const double usable = (at_large - at_small) / (at_large / small - at_small / large);
  print_whole("l2_usable_bytes", std::clamp<double>(usable, rig.l2_bytes / 4, rig.l2_bytes));
  print("dram_scattered_reads", 1 / at_large);
  print("dram_scattered_writes", 1 / seconds_each(
                                         1 << 23,
                                         [&](long long n) {
                                           scatter<true><<<grid, 256>>>(
                                               rig.as<int>(), rig.bytes / 2 / sizeof(int) - 1, n);
                                         },
                                         cold));
}

inline void measure_host_copies(const Rig& rig) {
  constexpr long long kBytes = 32 << 20;
  std::vector<char> pageable(2 * kBytes);
  char* pinned = nullptr;
  require(cudaMallocHost(&pinned, 2 * kBytes));
  const auto rate = [&](char* host) {
    return 2 / seconds_each(kBytes, [&](long long n) {
             cudaMemcpy(rig.memory + rig.bytes / 2, host, n, cudaMemcpyHostToDevice);
             cudaMemcpy(host, rig.memory, n, cudaMemcpyDeviceToHost);
           });
  };
  print("pinned_bytes", rate(pinned));
  print("pageable_bytes", rate(pageable.data()));
  cudaFreeHost(pinned);
}
