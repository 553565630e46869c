#include "sim/arithmetic/matrix_product.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <span>
#include <vector>

#include "sim/arithmetic/float_format.hpp"
#include "sim/base/vectorised.hpp"

namespace workbook::sim {
namespace {

namespace tensor_core {

using namespace arithmetic;
using ptx::MatrixElement;

constexpr s32 kKeptBits = 25, kKeptFp8Bits = 13;
constexpr s32 kExponentOfZero = -1000;

constexpr bool is_fp8(MatrixElement element) {
  return element == MatrixElement::e4m3 || element == MatrixElement::e5m2;
}

/// The exponent of the type's subnormal numbers.
constexpr s32 least_exponent(MatrixElement element) {
  return element == MatrixElement::e4m3                                    ? -6
         : element == MatrixElement::f16 || element == MatrixElement::e5m2 ? -14
                                                                           : -126;
}

constexpr s32 least_exponent_of_sum(const MatrixProduct& product) {
  return std::min(least_exponent(product.c), least_exponent(product.d));
}

template <MatrixElement Element>
f32 widened(u32 bits) {
  if constexpr (Element == MatrixElement::f16) return from_half(bits);
  if constexpr (Element == MatrixElement::bf16) return from_bfloat(bits);
  if constexpr (Element == MatrixElement::tf32) return from_bits<f32>(bits & ~0x1fffU);
  if constexpr (Element == MatrixElement::e4m3) return from_e4m3(bits);
  if constexpr (Element == MatrixElement::e5m2) return from_half(bits << 8);
  return from_bits<f32>(bits);
}

template <MatrixElement Element>
void widen_all(const u32* __restrict bits, f32* __restrict values, std::size_t count) {
  constexpr std::size_t kStep = 16;
  for (std::size_t i = 0; i < count; i += kStep) {
    for (std::size_t j = 0; j < kStep; ++j) values[i + j] = widened<Element>(bits[i + j]);
  }
}

/// `count` is a multiple of 16.
void widen(MatrixElement element, const u32* bits, f32* values, std::size_t count) {
  using enum MatrixElement;
  if (element == f16) return widen_all<f16>(bits, values, count);
  if (element == bf16) return widen_all<bf16>(bits, values, count);
  if (element == tf32) return widen_all<tf32>(bits, values, count);
  if (element == e4m3) return widen_all<e4m3>(bits, values, count);
  if (element == e5m2) return widen_all<e5m2>(bits, values, count);
  widen_all<MatrixElement::f32>(bits, values, count);
}

/// As the value has it in its own type, whose subnormal numbers have the exponent `least`.
inline s32 exponent_of(f32 value, s32 least) {
  const u32 magnitude = to_bits(value) & 0x7fffffff;
  return blend<u32>(magnitude == 0, kExponentOfZero,
                    std::max(static_cast<s32>(magnitude >> 23) - 127, least));
}

struct Term {
  f64 value;
  s32 exponent;  ///< Of a product, the sum of its factors'.
};

/// Cuts each term toward zero, at `kept` bits below the greatest exponent, and adds them.
f32 add_terms(std::span<const Term> terms, s32 kept, bool to_half_precision) {
  s32 greatest = to_half_precision ? -21 : -133;
  for (const Term& term : terms) greatest = std::max(greatest, term.exponent);
  const f64 unit = std::ldexp(1.0, greatest - kept);
  f64 sum = 0;
  for (const Term& term : terms) sum += std::trunc(term.value / unit);
  sum *= unit;
  if (std::isnan(sum)) return from_bits<f32>(kSingleNan);
  if (to_half_precision) return from_half(to_half(sum)) + 0.0F;
  if (std::fabs(sum) >= 0x1p128) return std::copysign(INFINITY, sum > 0 ? 1.0F : -1.0F);
  const u32 cut = low_bits(std::max(0, 23 - kept) + 1) >> 1;
  return from_bits<f32>(round_to_format(kSingleFormat, sum, Rounding::toward_zero) & ~cut) + 0.0F;
}

/// One element of D, for any values. `a` is a row of the slab.
[[gnu::noinline]] f32 dot_product(const MatrixProduct& product, const f32* a, const f32* b, f32 c) {
  const bool to_half_precision = product.d == MatrixElement::f16;
  // mma makes halves of fp8, and takes two passes.
  const bool in_two_passes = is_fp8(product.a) && !product.by_warpgroup;
  const s32 least_a = least_exponent(in_two_passes ? MatrixElement::f16 : product.a);
  const s32 least_b = least_exponent(in_two_passes ? MatrixElement::f16 : product.b);
  const s32 kept = is_fp8(product.a) && product.by_warpgroup ? kKeptFp8Bits : kKeptBits;
  f32 sum = in_two_passes ? 0 : c;
  for (u32 pass = 0; pass < (in_two_passes ? 2 : 1); ++pass) {
    std::array<Term, kMaxProductDepth + 1> terms;
    std::size_t count = 0;
    terms[count++] = {sum, exponent_of(sum, least_exponent_of_sum(product))};
    for (std::size_t i = 0; i < product.k; ++i) {
      if (in_two_passes && i / 2 % 2 != pass) continue;
      const f32 left = a[i * kSlabRows], right = b[i];
      terms[count++] = {f64{left} * right,
                        exponent_of(left, least_a) + exponent_of(right, least_b)};
    }
    sum = add_terms({terms.data(), count}, kept, to_half_precision);
  }
  return in_two_passes ? canonical(sum + c) : sum;
}

constexpr s32 kFactorLimit = 45, kSumLimit = 2 * kFactorLimit;

inline f32 power_of_two(s32 exponent) { return from_bits<f32>((exponent + 127) << 23); }

/// Values with their exponents, which are narrow so that a vector holds a whole column's.
template <std::size_t Count>
struct Unpacked {
  alignas(64) std::array<f32, Count> values;
  alignas(64) std::array<s16, Count> exponents;
};

/// False if a value is so large or small that floats would not do. `count` is a multiple of 16.
template <std::size_t Count>
bool unpack(MatrixElement element, const u32* __restrict bits, std::size_t count, s32 least,
            s32 limit, Unpacked<Count>& __restrict to) {
  s32 farthest = 0;
  if (element == MatrixElement::f16 && least == least_exponent(element)) {
    for (std::size_t i = 0; i < count / 16 * 16; ++i) {
      const s32 magnitude = static_cast<s32>(bits[i] & 0x7fff);
      const s32 biased = std::max(magnitude >> 10, 1);
      const s32 significand = magnitude - ((biased - 1) << 10);
      to.values[i] = static_cast<f32>(significand) *
                     from_bits<f32>((biased + 127 - 25) << 23 | bits[i] >> 15 << 31);
      to.exponents[i] = static_cast<s16>(blend<u32>(magnitude == 0, kExponentOfZero, biased - 15));
      farthest = std::max(farthest, biased);
    }
    return farthest < 31;
  }
  widen(element, bits, to.values.data(), count);
  for (std::size_t i = 0; i < count / 16 * 16; ++i) {
    const s32 exponent = exponent_of(to.values[i], least);
    to.exponents[i] = static_cast<s16>(exponent);
    farthest =
        std::max<s32>(farthest, blend<u32>(exponent == kExponentOfZero, 0, std::abs(exponent)));
  }
  return farthest <= limit;
}

constexpr std::size_t kColumns = 8, kSums = kColumns * kSlabRows;

/// Eight columns of a product.
struct Strip {
  Unpacked<std::size_t{kMaxProductDepth} * kSlabRows> a;
  Unpacked<std::size_t{kMaxProductDepth} * kColumns> b;
  Unpacked<kSums> sums;
};

/// `dot_product` for a strip, in vector code.
template <std::size_t Depth>
void add_strip(Strip& strip, s32 kept, bool to_half_precision) {
  const s16 least = to_half_precision ? -21 : -kSumLimit;
  const u32 cut = low_bits(std::max(0, 23 - kept) + 1) >> 1;
  const u32 sticky = to_half_precision && cut == 0 ? 1 : 0;
  for (std::size_t column = 0; column < kColumns; ++column) {
    for (std::size_t row = 0; row < kSlabRows; ++row) {
      s16& exponent = strip.sums.exponents[column * kSlabRows + row];
      s16 greatest = std::max(exponent, least);
#pragma GCC unroll 32
      for (std::size_t i = 0; i < Depth; ++i) {
        greatest = std::max(greatest, static_cast<s16>(strip.a.exponents[i * kSlabRows + row] +
                                                       strip.b.exponents[column * Depth + i]));
      }
      exponent = greatest;
    }
  }
  for (std::size_t column = 0; column < kColumns; ++column) {
    for (std::size_t row = 0; row < kSlabRows; ++row) {
      f32& sum = strip.sums.values[column * kSlabRows + row];
      const s32 greatest = strip.sums.exponents[column * kSlabRows + row];
      const f32 scale = power_of_two(kept - greatest);
      s32 products = 0;
#pragma GCC unroll 32
      for (std::size_t i = 0; i < Depth; ++i) {
        products += static_cast<s32>(strip.a.values[i * kSlabRows + row] *
                                     strip.b.values[column * Depth + i] * scale);
      }
      // Sixteen products fit in 32 bits, but not with C. So add in two parts, each an exact float.
      const s32 addend = static_cast<s32>(sum * scale);
      const f32 high = static_cast<f32>((products >> 8) + (addend >> 8)) * 256;
      const f32 low = static_cast<f32>((products & 255) + (addend & 255));
      const f32 nearest = high + low, lost = high - nearest + low;
      const u32 truncated = to_bits(nearest) - blend(lost * nearest < 0, 1U, 0U);
      // A last bit for what was lost keeps the rounding to a half right.
      sum = from_bits<f32>((truncated & ~cut) | blend(lost != 0, sticky, 0U)) *
            power_of_two(greatest - kept);
    }
  }
}

/// `dot_product` for a strip, with any values.
[[gnu::noinline]] void add_strip_plainly(const MatrixProduct& product, const u32* a, const u32* b,
                                         const u32* c, f32* sums) {
  std::array<f32, std::size_t{kMaxProductDepth} * kSlabRows> left;
  std::array<f32, std::size_t{kMaxProductDepth} * kColumns> right;
  widen(product.a, a, left.data(), std::size_t{product.k} * kSlabRows);
  widen(product.b, b, right.data(), kColumns * product.k);
  widen(product.c, c, sums, kSums);
  for (std::size_t i = 0; product.negates && i < std::size_t{product.k} * kSlabRows; ++i)
    left[i] *= -1;
  for (std::size_t i = 0; i < kSums; ++i)
    sums[i] =
        dot_product(product, &left[i % kSlabRows], &right[i / kSlabRows * product.k], sums[i]);
}

template <FastPaths Paths>
void multiply_reals(const MatrixProduct& product, const u32* a, const u32* b, u32* sums) {
  const std::size_t depth = product.k;
  const bool to_half_precision = product.d == MatrixElement::f16;
  const bool fp8 = is_fp8(product.a);
  Strip strip;
  const bool is_usual =
      Paths == FastPaths::on &&
      (fp8 ? product.by_warpgroup && depth == 32 && !to_half_precision
           : depth == 4 || depth == 8 || depth == 16) &&
      unpack(product.a, a, depth * kSlabRows, least_exponent(product.a), kFactorLimit, strip.a);
  for (std::size_t i = 0; is_usual && product.negates && i < depth * kSlabRows; ++i)
    strip.a.values[i] *= -1;

  const std::array<f32, kSums>& values = strip.sums.values;
  for (std::size_t first = 0; first < product.n; first += kColumns, sums += kSums) {
    if (is_usual &&
        unpack(product.b, b + first * depth, kColumns * depth, least_exponent(product.b),
               kFactorLimit, strip.b) &&
        unpack(product.c, sums, kSums, least_exponent_of_sum(product), kSumLimit, strip.sums)) {
      fp8           ? add_strip<32>(strip, kKeptFp8Bits, false)
      : depth == 16 ? add_strip<16>(strip, kKeptBits, to_half_precision)
      : depth == 8  ? add_strip<8>(strip, kKeptBits, to_half_precision)
                    : add_strip<4>(strip, kKeptBits, false);
    } else {
      add_strip_plainly(product, a, b + first * depth, sums, strip.sums.values.data());
    }
    if (!to_half_precision) {
      for (std::size_t i = 0; i < kSums; ++i) sums[i] = to_bits(values[i]);
      continue;
    }
    for (std::size_t i = 0; i < kSums; ++i) {
      const u32 half = nearest_half(values[i]);
      sums[i] = blend(half == 0x8000, 0U, half);
    }
  }
}

void multiply_integers(const MatrixProduct& product, const u32* a, const u32* b, u32* sums) {
  const auto value_of = [](MatrixElement element) {
    const u32 sign = element == MatrixElement::s8 ? 0x80 : element == MatrixElement::s4 ? 8 : 0;
    return [sign](u32 bits) { return static_cast<s32>((bits ^ sign) - sign); };
  };
  const auto left = value_of(product.a), right = value_of(product.b);
  for (std::size_t column = 0; column < product.n; ++column, sums += kSlabRows) {
    std::array<s32, kSlabRows> products{};
    for (std::size_t i = 0; i < product.k; ++i) {
      const u32 factor = b[column * product.k + i];
      const u32* const rows = a + i * kSlabRows;
      if (product.a != MatrixElement::b1) {
        for (u32 row = 0; row < kSlabRows; ++row) products[row] += left(rows[row]) * right(factor);
        continue;
      }
      for (u32 row = 0; row < kSlabRows; ++row) {
        products[row] += std::popcount(product.by_xor ? rows[row] ^ factor : rows[row] & factor);
      }
    }
    for (u32 row = 0; row < kSlabRows; ++row) {
      const s64 sum = s64{static_cast<s32>(sums[row])} + products[row];
      sums[row] = product.saturates ? std::clamp<s64>(sum, INT32_MIN, INT32_MAX) : sum;
    }
  }
}

}  // namespace tensor_core

}  // namespace

void multiply_slab(const MatrixProduct& product, const std::uint32_t* a, const std::uint32_t* b,
                   std::uint32_t* sums, FastPaths fast_paths) {
  using namespace tensor_core;
  static const auto integers = vectorised<multiply_integers>(FastPaths::on);
  static const auto reals = vectorised<multiply_reals<FastPaths::on>>(FastPaths::on);
  if (ptx::is_integer(product.a)) return integers(product, a, b, sums);
  const auto multiply = fast_paths == FastPaths::on ? reals : multiply_reals<FastPaths::off>;
  if (!product.in_halves) return multiply(product, a, b, sums);
  MatrixProduct half = product;
  half.k /= 2;
  std::vector<u32> part(std::size_t{half.n} * half.k);
  for (std::size_t first = 0; first < product.k; first += half.k) {
    for (std::size_t column = 0; column < half.n; ++column)
      std::copy_n(b + column * product.k + first, half.k, &part[column * half.k]);
    multiply(half, a + first * kSlabRows, part.data(), sums);
  }
}

void multiply_slab(const MatrixProduct& product, const std::uint64_t* a, const std::uint64_t* b,
                   std::uint64_t* sums, FastPaths /*fast_paths*/) {
  using namespace arithmetic;
  for (std::size_t i = 0; i < std::size_t{product.n} * kSlabRows; ++i) {
    auto sum = from_bits<f64>(sums[i]);
    for (std::size_t step = 0; step < product.k; ++step) {
      const auto left = from_bits<f64>(a[step * kSlabRows + i % kSlabRows]);
      const auto right = from_bits<f64>(b[i / kSlabRows * product.k + step]);
      sum = with_gpu_nan(std::fma(left, right, sum), right, sum, left);
    }
    sums[i] = to_bits(sum);
  }
}

}  // namespace workbook::sim
