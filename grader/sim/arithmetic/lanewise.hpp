// Makes a warp's handler from a function of one lane's values: `fast<f>` or `rare<f>` in a Form.
// The function's parameters are the sources in order, and then perhaps Mode or FloatFlags. It
// must be defined for all operands, since `fast` runs it on idle lanes too.
#pragma once

#include <bit>
#include <cstddef>
#include <type_traits>
#include <utility>

#include "sim/arithmetic/form.hpp"
#include "sim/arithmetic/mode.hpp"
#include "sim/base/vectorised.hpp"

namespace workbook::sim::arithmetic {

/// Each lane's bit of a mask, as wide as the values that it chooses among.
template <typename B>
struct LaneBits {
  constexpr LaneBits() {
    for (u32 lane = 0; lane < kWarpSize; ++lane) of[lane] = B{1} << lane;
  }
  alignas(64) B of[kWarpSize]{};
};
template <typename B>
inline constexpr LaneBits<B> kLaneBits;

template <typename T>
[[gnu::always_inline]] inline T read_lane(const Word* row, u32 lane) {
  if constexpr (sizeof(T) == 8) {
    return from_bits<T>(reinterpret_cast<const DoubleWord*>(row)[lane]);
  } else {
    return from_bits<T>(row[lane]);
  }
}

template <typename T>
[[gnu::always_inline]] inline void write_lane(Word* row, u32 lane, T value) {
  if constexpr (sizeof(T) == 8) {
    reinterpret_cast<DoubleWord*>(row)[lane] = to_bits(value);
  } else {
    row[lane] = to_bits(value);
  }
}

/// As straight-line vector code. A lane touches only its own values, so rows may be the same.
template <typename Function>
void for_each_lane(Function visit) {
#ifndef __clang__
#pragma GCC ivdep
#endif
#pragma GCC unroll 8
  for (u32 lane = 0; lane < kWarpSize; ++lane) visit(lane);
}

constexpr u32 kFirstFewLanes = 4;

/// Writes `value_in(lane)` to `lanes` of `row`.
template <typename Function>
void write_lanes(Word* row, LaneMask lanes, Function value_in) {
  using B = Bits<decltype(value_in(0))>;
  if (lanes == kAllLanes) [[likely]] {
    for_each_lane([&](u32 lane) { write_lane(row, lane, value_in(lane)); });
    return;
  }
  if (lanes < 1U << kFirstFewLanes) {  // As in a tiny block, or under `if (threadIdx.x == 0)`.
    for (u32 lane = 0; lanes != 0; ++lane, lanes >>= 1) {
      if ((lanes & 1) != 0) write_lane(row, lane, value_in(lane));
    }
    return;
  }
  for_each_lane([&](u32 lane) {
    const bool idle = (lanes & kLaneBits<B>.of[lane]) == 0;
    write_lane(row, lane, blend(idle, read_lane<B>(row, lane), to_bits(value_in(lane))));
  });
}

/// The lanes for which `holds_in(lane)`, as vector code that compares values of type T.
template <typename T, typename Function>
LaneMask lanes_where(Function holds_in) {
  Bits<T> mask = 0;
  for_each_lane(
      [&](u32 lane) { mask |= kLaneBits<Bits<T>>.of[lane] & (Bits<T>{0} - holds_in(lane)); });
  return static_cast<LaneMask>(mask);
}

/// Applies .and, .or or .xor with the predicate in operand `index`.
inline LaneMask combined(LaneMask mask, const Registers& registers, const Operation& operation,
                         u32 index) {
  const Variant variant = mode_of(operation).variant;
  if (variant == Variant::none) return mask;
  const LaneMask other = registers.predicate(operation.operands[index]);
  return variant == Variant::with_and  ? mask & other
         : variant == Variant::with_or ? mask | other
                                       : mask ^ other;
}

/// One parameter of a lane's function, for all lanes.
template <typename T>
struct Source {
  [[gnu::always_inline]] Source(const Registers& registers, const Operation& operation,
                                std::size_t index)
      : row(registers.words(operation.operands[index])) {}
  [[gnu::always_inline]] T operator[](u32 lane) const { return read_lane<T>(row, lane); }
  const Word* row;
};

template <>
struct Source<Mode> {
  Source(const Registers&, const Operation& operation, std::size_t) : mode(mode_of(operation)) {}
  [[gnu::always_inline]] Mode operator[](u32) const { return mode; }
  Mode mode;
};

template <>
struct Source<FloatFlags> {
  Source(const Registers&, const Operation& operation, std::size_t)
      : flags(flags_of(mode_of(operation))) {}
  [[gnu::always_inline]] FloatFlags operator[](u32) const { return {flags.ftz, flags.sat}; }
  FloatFlags flags;
};

template <auto Function>
struct Lanewise;

template <typename Result, typename... Parameters, Result (*Function)(Parameters...)>
struct Lanewise<Function> {
  [[gnu::flatten]] static void all_at_once(Registers& registers, const Operation& operation,
                                           LaneMask lanes) {
    run<true>(registers, operation, lanes, std::index_sequence_for<Parameters...>{});
  }
  static void one_by_one(Registers& registers, const Operation& operation, LaneMask lanes) {
    run<false>(registers, operation, lanes, std::index_sequence_for<Parameters...>{});
  }

 private:
  template <bool AllAtOnce, std::size_t... Index>
  static void run(Registers& registers, const Operation& operation, LaneMask lanes,
                  std::index_sequence<Index...>) {
    write<AllAtOnce>(registers.words(operation.operands[0]), lanes,
                     Source<Parameters>(registers, operation, Index + 1)...);
  }

  template <bool AllAtOnce>
  static void write(Word* row, LaneMask lanes, Source<Parameters>... sources) {
    if constexpr (AllAtOnce) {
      write_lanes(row, lanes, [&](u32 lane) { return Function(sources[lane]...); });
    } else {
      for (; lanes != 0; lanes &= lanes - 1) {
        const u32 lane = std::countr_zero(lanes);
        write_lane(row, lane, Function(sources[lane]...));
      }
    }
  }
};

/// A handler written for the whole warp, with one build for every processor.
template <ArithmeticHandler Handler>
ArithmeticHandler plain(FastPaths /*fast_paths*/) {
  return Handler;
}

/// Vector code: a few nanoseconds a warp, and ten times the compile time of `rare`.
template <auto Function>
constexpr HandlerChoice fast = vectorised<&Lanewise<Function>::all_at_once>;

template <auto Function>
constexpr HandlerChoice rare = plain<&Lanewise<Function>::one_by_one>;

}  // namespace workbook::sim::arithmetic
