// Measures a multiprocessor: its pipelines, its barriers, and how blocks start.
#pragma once

#include "stopwatch.cuh"

#define OPERATION(name, Type, constraint, text)               \
  struct name {                                               \
    using Value = Type;                                       \
    __device__ static void apply(Value& x, Value y) {         \
      asm volatile(text : "+" constraint(x) : constraint(y)); \
    }                                                         \
  }
OPERATION(Fp32, float, "f", "fma.rn.f32 %0, %0, %1, 0f3E800000;");
OPERATION(Fp64, double, "d", "fma.rn.f64 %0, %0, %1, %0;");
OPERATION(Multiply, int, "r", "mad.lo.s32 %0, %0, %0, %1;");
OPERATION(Integer, int, "r", "shf.l.wrap.b32 %0, %0, %1, %0;");
OPERATION(Special, float, "f", "ex2.approx.ftz.f32 %0, %0;");
OPERATION(Shuffle, int, "r", "shfl.sync.bfly.b32 %0, %0, %1, 31, -1;");
#undef OPERATION

constexpr int kUnrolled = 256;

template <typename Operation, int Chains>
__global__ void repeat(typename Operation::Value* data, int rounds) {
  typename Operation::Value x[Chains], y = data[threadIdx.x], sum = 0;
  for (int c = 0; c < Chains; ++c) x[c] = data[threadIdx.x + c];
#pragma unroll 1
  for (int round = 0; round < rounds; ++round) {
#pragma unroll
    for (int i = 0; i < kUnrolled; ++i) Operation::apply(x[i % Chains], y);
  }
  for (int c = 0; c < Chains; ++c) sum += x[c];
  if (sum == 12345) data[0] = sum;
}

/// One warp's chain gives the latency. Many give the cycles between a scheduler's instructions.
template <typename Operation>
void measure_pipeline(const Rig& rig, const char* interval_key, const char* latency_key) {
  auto* data = rig.as<typename Operation::Value>();
  const double cycles = rig.clock / kUnrolled;
  constexpr int kWarpsForScheduler = 8;
  print(interval_key, cycles / kWarpsForScheduler * seconds_each(64, [&](int n) {
                        repeat<Operation, 4><<<1, 1024>>>(data, n);
                      }));
  print(latency_key,
        cycles * seconds_each(64, [&](int n) { repeat<Operation, 1><<<1, 32>>>(data, n); }));
}

__global__ void barriers(int rounds) {
#pragma unroll 32
  for (int round = 0; round < rounds; ++round) __syncthreads();
}

__global__ void branches(int rounds) {
#pragma unroll 1
  for (int round = 0; round < rounds; ++round) asm volatile("pmevent 0;");
}

__global__ void nothing() {}

inline void measure_cores(const Rig& rig) {
  measure_pipeline<Fp32>(rig, "fp32_interval", "fp32_latency");
  measure_pipeline<Fp64>(rig, "fp64_interval", "fp64_latency");
  measure_pipeline<Integer>(rig, "integer_interval", "integer_latency");
  measure_pipeline<Multiply>(rig, "multiply_interval", "multiply_latency");
  measure_pipeline<Special>(rig, "special_interval", "special_latency");
  measure_pipeline<Shuffle>(rig, "shuffle_interval", "shuffle_latency");
  print("barrier_latency", rig.clock * seconds_each(8192, [](int n) { barriers<<<1, 256>>>(n); }));
  print("loop_latency", rig.clock * seconds_each(8192, [](int n) { branches<<<1, 32>>>(n); }));

  const auto blocks = [&](int shared_bytes) {
    return rig.clock * seconds_each(256, [&](int n) {
             nothing<<<n * rig.multiprocessors, 256, shared_bytes>>>();
           });
  };
  print("block_interval", blocks(0));
  // With all the shared memory, a block starts only once the one before has ended.
  const int all_shared = attribute(cudaDevAttrMaxSharedMemoryPerBlockOptin);
  require(cudaFuncSetAttribute(nothing, cudaFuncAttributeMaxDynamicSharedMemorySize, all_shared));
  print("block_latency", blocks(all_shared));

  const auto launches = [](int n) {
    for (int i = 0; i < n; ++i) nothing<<<1, 32>>>();
  };
  print("launch_seconds", seconds_each(32, launches));
}
