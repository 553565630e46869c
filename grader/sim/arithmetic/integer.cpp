// Integer arithmetic.
#include "sim/arithmetic/integer.hpp"

#include "sim/arithmetic/lanewise.hpp"

namespace workbook::sim::arithmetic {
namespace {

template <typename T>
T subtract(T a, T b) {
  return static_cast<T>(to_bits(a) - to_bits(b));
}

template <typename T>
T negate(T a) {
  return subtract<T>(0, a);
}

template <typename T>
T absolute(T a) {
  return a < 0 ? negate(a) : a;
}

u32 add_pairs(u32 a, u32 b) { return add<u16>(a, b) | u32{add<u16>(a >> 16, b >> 16)} << 16; }

s32 add_saturating(s32 a, s32 b) { return static_cast<s32>(clamp_to_width(s64{a} + b, 32, true)); }

s32 subtract_saturating(s32 a, s32 b) {
  return static_cast<s32>(clamp_to_width(s64{a} - b, 32, true));
}

template <typename T>
T mad_low(T a, T b, T c) {
  return add(multiply_low(a, b), c);
}

template <typename T>
T mad_high(T a, T b, T c) {
  return add(multiply_high(a, b), c);
}

template <typename T>
Doubled<T> mad_wide(T a, T b, Doubled<T> c) {
  return add(multiply_wide(a, b), c);
}

s32 mad_high_saturating(s32 a, s32 b, s32 c) { return add_saturating(multiply_high(a, b), c); }

/// 32 bits of the 48-bit product, from bit `Lowest` up.
template <typename T, u32 Lowest>
T mul24(T a, T b) {
  constexpr bool kSigned = std::is_signed_v<T>;
  return static_cast<T>(extend(a, 24, kSigned) * extend(b, 24, kSigned) >> Lowest);
}

template <typename T, u32 Lowest>
T mad24(T a, T b, T c) {
  return add(mul24<T, Lowest>(a, b), c);
}

s32 mad24_high_saturating(s32 a, s32 b, s32 c) { return add_saturating(mul24<s32, 16>(a, b), c); }

template <typename T>
T add_absolute_difference(T a, T b, T c) {
  return add(c, subtract(maximum(a, b), minimum(a, b)));
}

// PTX leaves division by zero to the machine, which gives all ones. The host would trap on it, and
// on the lowest number over -1.
template <typename T>
T quotient(T a, T b) {
  if (b == 0) return static_cast<T>(-1);
  if (std::is_signed_v<T> && b == static_cast<T>(-1)) return negate(a);
  return a / b;
}

// Vector units divide no integers, but a double's quotient of 32-bit numbers truncates exactly.
s32 word_quotient(s32 a, s32 b) {
  const bool awkward = b == 0 || b == -1;
  const auto truncated = static_cast<s32>(static_cast<f64>(a) / static_cast<f64>(awkward ? 1 : b));
  return b == 0 ? -1 : b == -1 ? negate(a) : truncated;
}

s32 word_remainder(s32 a, s32 b) {
  const s32 rest = subtract(a, multiply_low(word_quotient(a, b), b));
  return b == 0 ? -1 : rest;
}

u32 unsigned_word_quotient(u32 a, u32 b) {
  const auto truncated = static_cast<u32>(static_cast<f64>(a) / static_cast<f64>(b == 0 ? 1 : b));
  return b == 0 ? UINT32_MAX : truncated;
}

u32 unsigned_word_remainder(u32 a, u32 b) {
  const u32 rest = a - unsigned_word_quotient(a, b) * b;
  return b == 0 ? UINT32_MAX : rest;
}

template <typename T>
T remainder_of(T a, T b) {
  if (b == 0) return static_cast<T>(-1);
  if (std::is_signed_v<T> && b == static_cast<T>(-1)) return 0;
  return a % b;
}

/// dp4a and dp2a: the `Count` parts of `a` times as many bytes of `b`, from byte `First` up.
template <u32 Count, u32 First>
u32 dot_product(u32 a, u32 b, u32 c, Mode mode) {
  constexpr u32 kPart = 32 / Count;
  for (u32 i = 0; i < Count; ++i) {
    c += static_cast<u32>(extend(a >> (kPart * i), kPart, ptx::is_signed(mode.first_type)) *
                          extend(b >> (8 * (First + i)), 8, ptx::is_signed(mode.second_type)));
  }
  return c;
}

constexpr Form kIntegerForms[] = {
    {"add.s16|u16|s32|u32", "T T T", fast<add<u32>>},
    {"add.s64|u64", "T T T", fast<add<u64>>},
    newer({"add.s16x2|u16x2", "b32 b32 b32", rare<add_pairs>}),
    {"add.sat.s32", "T T T", rare<add_saturating>},
    {"sub.s16|u16|s32|u32", "T T T", fast<subtract<u32>>},
    {"sub.s64|u64", "T T T", fast<subtract<u64>>},
    {"sub.sat.s32", "T T T", rare<subtract_saturating>},
    {"neg.s16|s32", "T T", fast<negate<u32>>},
    {"neg.s64", "T T", fast<negate<u64>>},
    {"abs.s16", "T T", rare<absolute<s16>>},
    {"abs.s32", "T T", fast<absolute<s32>>},
    {"abs.s64", "T T", rare<absolute<s64>>},

    {"mul.lo.s16|u16|s32|u32", "T T T", fast<multiply_low<u32>>},
    {"mul.lo.s64|u64", "T T T", fast<multiply_low<u64>>},
    {"mul.hi.s16", "T T T", rare<multiply_high<s16>>},
    {"mul.hi.u16", "T T T", rare<multiply_high<u16>>},
    {"mul.hi.s32", "T T T", fast<multiply_high<s32>>},
    {"mul.hi.u32", "T T T", fast<multiply_high<u32>>},
    {"mul.hi.s64", "T T T", rare<multiply_high<s64>>},
    {"mul.hi.u64", "T T T", rare<multiply_high<u64>>},
    {"mul.wide.s16", "s32 T T", rare<multiply_wide<s16>>},
    {"mul.wide.u16", "u32 T T", fast<multiply_wide<u16>>},
    {"mul.wide.s32", "s64 T T", fast<multiply_wide<s32>>},
    {"mul.wide.u32", "u64 T T", fast<multiply_wide<u32>>},

    {"mad.lo.s16|u16|s32|u32", "T T T T", fast<mad_low<u32>>},
    {"mad.lo.s64|u64", "T T T T", fast<mad_low<u64>>},
    {"mad.hi.s16", "T T T T", rare<mad_high<s16>>},
    {"mad.hi.u16", "T T T T", rare<mad_high<u16>>},
    {"mad.hi.s32", "T T T T", rare<mad_high<s32>>},
    {"mad.hi.u32", "T T T T", rare<mad_high<u32>>},
    {"mad.hi.s64", "T T T T", rare<mad_high<s64>>},
    {"mad.hi.u64", "T T T T", rare<mad_high<u64>>},
    {"mad.hi.sat.s32", "T T T T", rare<mad_high_saturating>},
    {"mad.wide.s16", "s32 T T s32", rare<mad_wide<s16>>},
    {"mad.wide.u16", "u32 T T u32", rare<mad_wide<u16>>},
    {"mad.wide.s32", "s64 T T s64", fast<mad_wide<s32>>},
    {"mad.wide.u32", "u64 T T u64", fast<mad_wide<u32>>},

    {"mul24.lo.s32", "T T T", rare<mul24<s32, 0>>},
    {"mul24.lo.u32", "T T T", rare<mul24<u32, 0>>},
    {"mul24.hi.s32", "T T T", rare<mul24<s32, 16>>},
    {"mul24.hi.u32", "T T T", rare<mul24<u32, 16>>},
    {"mad24.lo.s32", "T T T T", rare<mad24<s32, 0>>},
    {"mad24.lo.u32", "T T T T", rare<mad24<u32, 0>>},
    {"mad24.hi.s32", "T T T T", rare<mad24<s32, 16>>},
    {"mad24.hi.u32", "T T T T", rare<mad24<u32, 16>>},
    {"mad24.hi.sat.s32", "T T T T", rare<mad24_high_saturating>},

    {"div.s16", "T T T", rare<quotient<s16>>},
    {"div.u16", "T T T", rare<quotient<u16>>},
    {"div.s32", "T T T", fast<word_quotient>},
    {"div.u32", "T T T", fast<unsigned_word_quotient>},
    {"div.s64", "T T T", rare<quotient<s64>>},
    {"div.u64", "T T T", rare<quotient<u64>>},
    {"rem.s16", "T T T", rare<remainder_of<s16>>},
    {"rem.u16", "T T T", rare<remainder_of<u16>>},
    {"rem.s32", "T T T", fast<word_remainder>},
    {"rem.u32", "T T T", fast<unsigned_word_remainder>},
    {"rem.s64", "T T T", rare<remainder_of<s64>>},
    {"rem.u64", "T T T", rare<remainder_of<u64>>},

    {"min.s16", "T T T", rare<minimum<s16>>},
    {"min.u16", "T T T", rare<minimum<u16>>},
    {"min.s32", "T T T", fast<minimum<s32>>},
    {"min.u32", "T T T", fast<minimum<u32>>},
    {"min.s64", "T T T", rare<minimum<s64>>},
    {"min.u64", "T T T", rare<minimum<u64>>},
    {"max.s16", "T T T", rare<maximum<s16>>},
    {"max.u16", "T T T", rare<maximum<u16>>},
    {"max.s32", "T T T", fast<maximum<s32>>},
    {"max.u32", "T T T", fast<maximum<u32>>},
    {"max.s64", "T T T", rare<maximum<s64>>},
    {"max.u64", "T T T", rare<maximum<u64>>},

    {"sad.s16", "T T T T", rare<add_absolute_difference<s16>>},
    {"sad.u16", "T T T T", rare<add_absolute_difference<u16>>},
    {"sad.s32", "T T T T", rare<add_absolute_difference<s32>>},
    {"sad.u32", "T T T T", rare<add_absolute_difference<u32>>},
    {"sad.s64", "T T T T", rare<add_absolute_difference<s64>>},
    {"sad.u64", "T T T T", rare<add_absolute_difference<u64>>},

    {"dp4a.s32|u32.s32|u32", "b32 T U b32", rare<dot_product<4, 0>>},
    {"dp2a.lo.s32|u32.s32|u32", "b32 T U b32", rare<dot_product<2, 0>>},
    {"dp2a.hi.s32|u32.s32|u32", "b32 T U b32", rare<dot_product<2, 2>>},
};

}  // namespace

std::span<const Form> integer_forms() { return kIntegerForms; }

}  // namespace workbook::sim::arithmetic
