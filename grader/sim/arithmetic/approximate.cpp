// The .approx instructions that IEEE 754 has no operation for. The GPU's tables are not public, so
// these aim at the true value, by series in double precision: libm's answers vary between hosts.
#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>

#include "sim/arithmetic/float_format.hpp"
#include "sim/arithmetic/lanewise.hpp"
#include "sim/arithmetic/sixteen_bit.hpp"

namespace workbook::sim::arithmetic {
namespace {

constexpr f64 kInfinite = std::numeric_limits<f64>::infinity();
constexpr f64 kNotANumber = std::numeric_limits<f64>::quiet_NaN();

/// The coefficients 1/first!, 1/(first + step)!, and so on.
template <std::size_t Count>
constexpr std::array<f64, Count> inverse_factorials(u32 first, u32 step) {
  std::array<f64, Count> coefficients{};
  for (u32 i = 0; i < Count; ++i) {
    f64 factorial = 1;
    for (u32 k = 2; k <= first + i * step; ++k) factorial *= k;
    coefficients[i] = 1 / factorial;
  }
  return coefficients;
}

/// By Estrin's scheme, whose steps need not wait for each other as Horner's do.
template <std::size_t Count>
f64 polynomial(const std::array<f64, Count>& coefficients, f64 x) {
  if constexpr (Count == 1) {
    return coefficients[0];
  } else {
    std::array<f64, (Count + 1) / 2> pairs;
    pairs.back() = coefficients.back();
#pragma GCC unroll 8
    for (std::size_t i = 0; i < Count / 2; ++i)
      pairs[i] = coefficients[2 * i] + coefficients[2 * i + 1] * x;
    return polynomial(pairs, x * x);
  }
}

/// e^x - 1, for |x| up to about a half.
f64 small_expm1(f64 x) {
  static constexpr auto kSeries = inverse_factorials<10>(1, 1);
  return x * polynomial(kSeries, x);
}

f64 power_of_two(f64 x) {
  // Adding this leaves the nearest integer, plus the exponent's bias, in the lowest bits.
  constexpr f64 kShifter = 0x1.8p52 + 1023;
  const f64 bounded = blend(std::fabs(x) > 200, std::copysign(200.0, x), x);
  const f64 shifted = bounded + kShifter;
  const f64 fraction = bounded - (shifted - kShifter);
  return (1 + small_expm1(fraction * std::numbers::ln2)) * from_bits<f64>(to_bits(shifted) << 52);
}

f64 binary_logarithm(f64 x) {
  if (x == 0) return -kInfinite;
  if (!(x > 0)) return kNotANumber;
  if (x == kInfinite) return x;
  static constexpr std::array<f64, 7> kAtanh = {1,       1.0 / 3,  1.0 / 5, 1.0 / 7,
                                                1.0 / 9, 1.0 / 11, 1.0 / 13};
  const int exponent = std::ilogb(x * std::numbers::sqrt2);
  const f64 near_one = std::ldexp(x, -exponent);
  const f64 ratio = (near_one - 1) / (near_one + 1);
  return exponent + 2 * std::numbers::log2e * ratio * polynomial(kAtanh, ratio * ratio);
}

/// For at most a quarter of a turn either way.
f64 sine_of_turns(f64 turns) {
  static constexpr auto kSeries = inverse_factorials<9>(1, 2);
  const f64 x = turns * 2 * std::numbers::pi;
  return x * polynomial(kSeries, -x * x);
}

/// An angle as a part of a turn, from -1/2 to 1/2.
f64 to_turns(f64 angle) {
  const f64 turns = angle * std::numbers::inv_pi / 2;
  return std::fabs(turns) <= 0.5 ? turns : turns - std::nearbyint(turns);
}

f64 sine(f64 angle) {
  const f64 turns = to_turns(angle);
  return sine_of_turns(std::fabs(turns) > 0.25 ? std::copysign(0.5, turns) - turns : turns);
}

f64 cosine(f64 angle) { return sine_of_turns(0.25 - std::fabs(to_turns(angle))); }

f64 hyperbolic_tangent(f64 x) {
  const f64 twice = 2 * std::fabs(x);
  const f64 expm1 =
      twice < 0.5 ? small_expm1(twice) : power_of_two(twice * std::numbers::log2e) - 1;
  return std::copysign(expm1 / (expm1 + 2), x);
}

f64 inverse_root(f64 x) { return 1 / std::sqrt(x); }

f64 inverse(f64 x) { return 1 / x; }

template <f64 (*Function)(f64)>
f32 in_single(f32 a, FloatFlags flags) {
  return canonical(flushed(static_cast<f32>(Function(flushed(a, flags))), flags));
}

/// The hardware's sine and cosine flush subnormals with or without .ftz.
template <f64 (*Function)(f64)>
f32 in_flushed_single(f32 a) {
  return canonical(flushed(static_cast<f32>(Function(flushed(a)))));
}

template <f64 (*Function)(f64)>
u16 in_half(u16 a) {
  return to_half(Function(from_half(a)));
}

template <f64 (*Function)(f64)>
u32 in_half_pair(u32 a) {
  return in_half<Function>(a) | u32{in_half<Function>(a >> 16)} << 16;
}

f32 single_tangent(f32 a) { return static_cast<f32>(hyperbolic_tangent(a)); }

f64 flushed_upper_word(f64 value) {
  const u64 bits = to_bits(value);
  const bool subnormal = (bits & kDoubleFormat.infinity()) == 0;
  return from_bits<f64>(bits & (subnormal ? kDoubleFormat.sign() : ~low_bits(32)));
}

/// The .ftz.f64 forms read and write only the upper word of a double.
template <f64 (*Function)(f64)>
f64 in_upper_word(f64 a) {
  const f64 result = Function(flushed_upper_word(a));
  return std::isnan(result) ? from_bits<f64>(u64{kSingleNan} << 32) : flushed_upper_word(result);
}

f64 double_inverse_root(f64 a) { return with_gpu_nan(inverse_root(a), a); }

/// A product with the reciprocal, which is zero for a divisor above 2^126.
f32 divide_roughly(f32 a, f32 b, FloatFlags flags) {
  a = flushed(a, flags);
  b = flushed(b, flags);
  const f32 scale = blend(std::fabs(b) < std::numeric_limits<f32>::min(), 0x1p24F, 1.0F);
  const f32 dividend = a * scale, inverse = flushed(1 / (b * scale));
  return canonical(flushed_result(dividend * inverse, f64{dividend} * inverse, flags));
}

constexpr Form kApproximateForms[] = {
    {"div.approx{.ftz}.f32", "T T T", fast<divide_roughly>},
    {"rcp.approx.ftz.f64", "T T", rare<in_upper_word<inverse>>},
    {"rsqrt.approx{.ftz}.f32", "T T", fast<in_single<inverse_root>>},
    {"rsqrt.approx.f64", "T T", rare<double_inverse_root>},
    {"rsqrt.approx.ftz.f64", "T T", rare<in_upper_word<inverse_root>>},
    {"sin.approx{.ftz}.f32", "T T", rare<in_flushed_single<sine>>},
    {"cos.approx{.ftz}.f32", "T T", rare<in_flushed_single<cosine>>},
    {"lg2.approx{.ftz}.f32", "T T", rare<in_single<binary_logarithm>>},
    {"ex2.approx{.ftz}.f32", "T T", fast<in_single<power_of_two>>},
    {"ex2.approx.f16", "T T", rare<in_half<power_of_two>>},
    {"ex2.approx.f16x2", "T T", rare<in_half_pair<power_of_two>>},
    {"tanh.approx.f32", "T T", fast<in_single<hyperbolic_tangent>>},
    {"tanh.approx.f16", "T T", rare<in_half<hyperbolic_tangent>>},
    {"tanh.approx.f16x2", "T T", rare<in_half_pair<hyperbolic_tangent>>},
    newer({"ex2.approx.ftz.bf16", "T T", rare<InBfloat<in_flushed_single<power_of_two>>::low>}),
    newer({"ex2.approx.ftz.bf16x2", "T T", rare<InBfloat<in_flushed_single<power_of_two>>::both>}),
    newer({"tanh.approx.bf16", "T T", rare<InBfloat<single_tangent>::low>}),
    newer({"tanh.approx.bf16x2", "T T", rare<InBfloat<single_tangent>::both>}),
};

}  // namespace

std::span<const Form> approximate_forms() { return kApproximateForms; }

}  // namespace workbook::sim::arithmetic
