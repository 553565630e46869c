// Picks, when a kernel is decoded, the build of a hot function that suits this processor.
#pragma once

#include "sim/base/fast_paths.hpp"

#if defined(__x86_64__) && !defined(__clang__) && !defined(WORKBOOK_STARTER)
#define WORKBOOK_AVX512
#endif

namespace workbook::sim {

template <auto Function>
struct Builds;

template <typename Result, typename... Arguments, Result (*Function)(Arguments...)>
struct Builds<Function> {
#if defined(__x86_64__)
  [[gnu::target("avx2,fma,bmi,bmi2,popcnt"), gnu::flatten]] static Result avx2(
      Arguments... arguments) {
    return Function(arguments...);
  }
#endif
#ifdef WORKBOOK_AVX512
  [[gnu::target("avx512f,avx512vl,avx512bw,avx512dq,fma,bmi,bmi2,popcnt,prefer-vector-width=512"),
    gnu::flatten]] static Result
  avx512(Arguments... arguments) {
    return Function(arguments...);
  }
#endif
};

/// `Function`, with all that it calls, in AVX-512 or AVX2 where the processor has them. Mark its
/// rare paths noinline, or each build gets a copy of them.
template <auto Function>
decltype(Function) vectorised([[maybe_unused]] FastPaths fast_paths) {
#ifdef WORKBOOK_AVX512
  if (fast_paths == FastPaths::on && __builtin_cpu_supports("avx512vl") &&
      __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512dq")) {
    return &Builds<Function>::avx512;
  }
#endif
#if defined(__x86_64__)
  if (fast_paths == FastPaths::on && __builtin_cpu_supports("avx2") &&
      __builtin_cpu_supports("fma") && __builtin_cpu_supports("bmi2")) {
    return &Builds<Function>::avx2;
  }
#endif
  return Function;
}

}  // namespace workbook::sim
