// cvt: vector code for the conversions that C++ casts compile to, and one general path for all.
#include <algorithm>
#include <bit>
#include <cmath>

#include "sim/arithmetic/float_format.hpp"
#include "sim/arithmetic/lanewise.hpp"

namespace workbook::sim::arithmetic {
namespace {

template <typename To, typename From>
To cast(From a) {
  return static_cast<To>(a);
}

s32 truncate_single(f32 a) {
  const f32 bounded = blend(a < -0x1p31F, -0x1p31F, a);
  const auto whole = static_cast<s32>(blend(a < 0x1p31F, bounded, 0.0F));
  return blend(a >= 0x1p31F, std::numeric_limits<s32>::max(), whole);
}

// To and from double precision, a NaN keeps its sign and the top of its payload.
f64 widen_single(f32 a) {
  const u64 bits = to_bits(a);
  const u64 nan =
      (bits >> 31) << 63 | kDoubleFormat.infinity() | kDoubleQuietBit | bits << 41 >> 12;
  return std::isnan(a) ? from_bits<f64>(nan) : a;
}

f32 narrow_double(f64 a) {
  const u64 bits = to_bits(a);
  const auto nan = static_cast<u32>((bits >> 63) << 31 | 0x7fc00000 | bits << 12 >> 41);
  const auto number = static_cast<f32>(a);
  return std::isnan(number) ? from_bits<f32>(nan) : number;
}

u64 widen_half_nan(u64 bits) {
  return (bits >> 15 & 1) << 63 | kDoubleFormat.infinity() | kDoubleQuietBit | bits << 54 >> 12;
}

u16 narrow_nan(FloatFormat format, u64 bits) {
  return (bits >> 63) << 15 | format.infinity() |
         (bits | kDoubleQuietBit) << 12 >> (64 - format.fraction_bits);
}

template <typename T>
T round_to_integral(T value, Rounding rounding) {
  switch (rounding) {
    case Rounding::nearest_even:
      return std::nearbyint(value);
    case Rounding::toward_zero:
      return std::trunc(value);
    case Rounding::down:
      return std::floor(value);
    default:
      return std::ceil(value);
  }
}

template <Rounding Direction>
f32 integral_single(f32 a) {
  return canonical(round_to_integral(a, Direction));
}

s32 nearest_integer(f32 a) { return truncate_single(std::nearbyint(a)); }

u32 truncate_to_unsigned(f32 a) {
  const f32 positive = blend(a > 0, a, 0.0F);
  const u32 upper = truncate_single(positive - 0x1p31F) ^ 0x80000000;
  return blend<u32>(positive < 0x1p31F, truncate_single(positive), upper);
}

f32 saturate_single(f32 a) { return saturated(a); }

/// Any cvt from one scalar to another, on bits.
class Conversion {
 public:
  explicit Conversion(Mode mode)
      : mode_(mode),
        to_(mode.first_type),
        from_(mode.second_type),
        to_width_(8 * ptx::size_of(to_)),
        from_width_(8 * ptx::size_of(from_)) {}

  u64 operator()(u64 bits) const {
    if (!ptx::is_float(from_)) {
      const s128 value = ptx::is_signed(from_) ? s128{extend(bits, from_width_, true)}
                                               : s128{bits & low_bits(from_width_)};
      return ptx::is_float(to_) ? integer_to_float(value) : to_integer(value, mode_.sat);
    }
    const f64 value = read_float(bits);
    if (std::isnan(value)) return convert_nan(value, bits);
    const f64 rounded = mode_.to_integral ? round_to_integral(value, mode_.rounding) : value;
    if (ptx::is_float(to_)) return float_to_float(rounded);
    return to_integer(static_cast<s128>(std::clamp(rounded, -0x1p64, 0x1p64)), true);
  }

 private:
  f64 read_float(u64 bits) const {
    if (from_ == ptx::Type::f64) return from_bits<f64>(bits);
    if (from_ == ptx::Type::f16) return widen_single(from_half(bits));
    if (from_ == ptx::Type::bf16) return widen_single(from_bfloat(bits));
    // On the way to half precision a GPU ignores .ftz.
    if (!mode_.ftz || to_ == ptx::Type::f16) return widen_single(from_bits<f32>(bits));
    return widen_single(canonical(flushed(from_bits<f32>(bits))));
  }

  u64 to_integer(s128 value, bool clamp) const {
    if (clamp) value = clamp_to_width(value, to_width_, ptx::is_signed(to_));
    return extend(static_cast<u64>(value), to_width_, ptx::is_signed(to_));
  }

  u64 integer_to_float(s128 value) const {
    if (mode_.sat) value = saturated(value);
    const auto magnitude = static_cast<u64>(value < 0 ? -value : value);
    return round_to_format(format_of(to_), value < 0, magnitude, 0, mode_.rounding);
  }

  u64 float_to_float(f64 value) const {
    const u64 bits =
        round_to_format(format_of(to_), mode_.sat ? saturated(value) : value, mode_.rounding);
    return to_ == ptx::Type::f32 ? to_bits(flushed(from_bits<f32>(bits), flags_of(mode_))) : bits;
  }

  u64 convert_nan(f64 nan, u64 bits) const {
    if (!ptx::is_float(to_)) {
      const bool wide = from_ == ptx::Type::f64 || to_width_ == 64;
      return wide ? to_integer(s128{1} << (to_width_ - 1), false) : 0;
    }
    if (mode_.sat) return 0;
    if (to_ == ptx::Type::f64) {
      return from_ == ptx::Type::f16 ? widen_half_nan(bits) : to_bits(first_nan(nan));
    }
    if (to_width_ == 16)
      return from_ == ptx::Type::f64 ? narrow_nan(format_of(to_), bits) : kHalfNan;
    return from_ == ptx::Type::f64 ? to_bits(narrow_double(nan)) : kSingleNan;
  }

  Mode mode_;
  ptx::Type to_;
  ptx::Type from_;
  u32 to_width_;
  u32 from_width_;
};

template <typename To, typename From>
void convert_lanes(Registers& registers, const Operation& operation, LaneMask lanes) {
  const Conversion convert(mode_of(operation));
  const Source<From> a(registers, operation, 1);
  Word* row = registers.words(operation.operands[0]);
  for (; lanes != 0; lanes &= lanes - 1) {
    const u32 lane = std::countr_zero(lanes);
    write_lane(row, lane, static_cast<To>(convert(a[lane])));
  }
}

void convert_any(Registers& registers, const Operation& operation, LaneMask lanes) {
  static constexpr ArithmeticHandler kByWidth[2][2] = {
      {convert_lanes<u32, u32>, convert_lanes<u32, u64>},
      {convert_lanes<u64, u32>, convert_lanes<u64, u64>}};
  kByWidth[operation.operands[0].wide ? 1 : 0][operation.operands[1].wide ? 1 : 0](
      registers, operation, lanes);
}

/// cvt.pack: `a` above `b`, each clamped to `Width` bits, below what fits of `c`.
template <u32 Width, bool Signed>
u32 pack_onto(s32 a, s32 b, u32 c) {
  const auto field = [](s32 value) {
    return static_cast<u64>(clamp_to_width(value, Width, Signed)) & low_bits(Width);
  };
  return (u64{c} << Width | field(a)) << Width | field(b);
}

template <bool Signed>
u32 pack_halves(s32 a, s32 b) {
  return pack_onto<16, Signed>(a, b, 0);
}

// clang-format off
constexpr Form kConversionForms[] = {
    {"cvt.s64|u64.s32", "T U", fast<cast<s64, s32>>},
    {"cvt.s64|u64.u32", "T U", fast<cast<u64, u32>>},
    {"cvt.s64|u64.u16", "T U", fast<cast<u64, u16>>},
    {"cvt.s32|u32.s64|u64", "T U", fast<cast<u32, u64>>},
    {"cvt.u16.s64|u64", "T U", fast<cast<u16, u64>>},
    {"cvt.s32|u32.s16", "T U", fast<cast<s32, s16>>},
    {"cvt.s32|u32.u16", "T U", fast<cast<u32, u16>>},
    {"cvt.u16.s32|u32", "T U", fast<cast<u32, u16>>},
    {"cvt.s16|s32|u32.s8", "T U", fast<cast<s32, s8>>},
    {"cvt.s16|u16|s32|u32.u8", "T U", fast<cast<u32, u8>>},
    {"cvt.rn.f32.s32", "T U", fast<cast<f32, s32>>},
    {"cvt.rn.f32.u32", "T U", fast<cast<f32, u32>>},
    {"cvt.rn.f32.u16", "T U", fast<cast<f32, u16>>},
    {"cvt.rn.f64.s32", "T U", fast<cast<f64, s32>>},
    {"cvt.rn.f64.u32", "T U", fast<cast<f64, u32>>},
    {"cvt.rn.f32.s64", "T U", rare<cast<f32, s64>>},
    {"cvt.rn.f64.s64", "T U", rare<cast<f64, s64>>},
    {"cvt.rzi{.ftz}.s32.f32", "T U", fast<truncate_single>},
    {"cvt.rzi{.ftz}.u32.f32", "T U", fast<truncate_to_unsigned>},
    {"cvt.rni{.ftz}.s32.f32", "T U", fast<nearest_integer>},
    {"cvt.rni{.ftz}.f32.f32", "T U", fast<integral_single<Rounding::nearest_even>>},
    {"cvt.rzi{.ftz}.f32.f32", "T U", fast<integral_single<Rounding::toward_zero>>},
    {"cvt.rmi.f32.f32", "T U", fast<integral_single<Rounding::down>>},
    {"cvt.rpi.f32.f32", "T U", fast<integral_single<Rounding::up>>},
    {"cvt.f64.f32", "T U", fast<widen_single>},
    {"cvt.rn.f32.f64", "T U", fast<narrow_double>},
    {"cvt.f32.f32", "T U", fast<cast<u32, u32>>},
    {"cvt.f64.f64", "T U", fast<cast<u64, u64>>},
    {"cvt.sat.f32.f32", "T U", fast<saturate_single>},

    {"cvt{.sat}.INTEGER.INTEGER", "T U", plain<convert_any>},
    {"cvt.rn|rz|rm|rp{.ftz}{.sat}.f16|f32|f64.INTEGER", "T U", plain<convert_any>},
    {"cvt.rni|rzi|rmi|rpi{.ftz}{.sat}.INTEGER.f16|f32|f64", "T U", plain<convert_any>},
    {"cvt.rn|rz|rm|rp{.ftz}{.sat}.f16.f32|f64", "T U", plain<convert_any>},
    {"cvt.rn|rz|rm|rp{.ftz}{.sat}.f32.f64", "T U", plain<convert_any>},
    {"cvt{.ftz}{.sat}.f32|f64.f16", "T U", plain<convert_any>},
    {"cvt{.ftz}{.sat}.f64.f32", "T U", plain<convert_any>},
    {"cvt{.rni|rzi|rmi|rpi}{.sat}.f16.f16", "T U", plain<convert_any>},
    {"cvt{.rni|rzi|rmi|rpi}{.ftz}{.sat}.f32.f32", "T U", plain<convert_any>},
    {"cvt{.rni|rzi|rmi|rpi}{.sat}.f64.f64", "T U", plain<convert_any>},
    newer({"cvt.rn|rz|rm|rp{.ftz}.bf16.INTEGER", "T U", plain<convert_any>}),
    newer({"cvt.rni|rzi|rmi|rpi{.ftz}{.sat}.INTEGER.bf16", "T U", plain<convert_any>}),
    newer({"cvt{.rn|rz|rm|rp}{.ftz}.bf16.f16|f32|f64", "T U", plain<convert_any>}),
    newer({"cvt{.rn|rz|rm|rp}{.ftz}.f16|f32|f64.bf16", "T U", plain<convert_any>}),
    newer({"cvt{.rni|rzi|rmi|rpi}.bf16.bf16", "T U", plain<convert_any>}),

    {"cvt.pack.sat.u16.s32", "u32 s32 s32", rare<pack_halves<false>>},
    {"cvt.pack.sat.s16.s32", "u32 s32 s32", rare<pack_halves<true>>},
    {"cvt.pack.sat.u8.s32.b32", "u32 s32 s32 b32", rare<pack_onto<8, false>>},
    {"cvt.pack.sat.s8.s32.b32", "u32 s32 s32 b32", rare<pack_onto<8, true>>},
    {"cvt.pack.sat.u4.s32.b32", "u32 s32 s32 b32", rare<pack_onto<4, false>>},
    {"cvt.pack.sat.s4.s32.b32", "u32 s32 s32 b32", rare<pack_onto<4, true>>},
    {"cvt.pack.sat.u2.s32.b32", "u32 s32 s32 b32", rare<pack_onto<2, false>>},
    {"cvt.pack.sat.s2.s32.b32", "u32 s32 s32 b32", rare<pack_onto<2, true>>},
};
// clang-format on

}  // namespace

std::span<const Form> conversion_forms() { return kConversionForms; }

}  // namespace workbook::sim::arithmetic
