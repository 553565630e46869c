// Half-precision arithmetic. It is done in double, which leaves the rounding to half as the only
// one that can show.
#include <cmath>

#include "sim/arithmetic/float_format.hpp"
#include "sim/arithmetic/lanewise.hpp"
#include "sim/arithmetic/sixteen_bit.hpp"

namespace workbook::sim::arithmetic {
namespace {

f64 half_add(f64 a, f64 b) { return a + b; }
f64 half_subtract(f64 a, f64 b) { return a - b; }
f64 half_multiply(f64 a, f64 b) { return a * b; }
f64 half_fused(f64 a, f64 b, f64 c) { return a * b + c; }
f64 half_negate(f64 a) { return -a; }
f64 half_absolute(f64 a) { return std::fabs(a); }

template <typename>
using HalfPair = u32;

template <auto Function>
struct OnHalves;

template <typename... Operands, f64 (*Function)(Operands...)>
struct OnHalves<Function> {
  static u32 low(HalfPair<Operands>... operands, Mode mode) {
    const f64 result = Function(from_half(flushed_half(operands, mode.ftz))...);
    const u16 bits = to_half(mode.sat ? saturated(result) : mode.relu ? rectified(result) : result);
    if (!mode.ftz) return bits;
    const bool tiny = (to_half(result * 2) & ~kHalfFormat.sign()) < 0x800;
    return tiny ? bits & kHalfFormat.sign() : bits;
  }
  static u32 both(HalfPair<Operands>... operands, Mode mode) {
    return low(operands..., mode) | low((operands >> 16)..., mode) << 16;
  }
};

template <auto Function>
constexpr HandlerChoice one_half = rare<&OnHalves<Function>::low>;

template <auto Function>
constexpr HandlerChoice both_halves = rare<&OnHalves<Function>::both>;

constexpr Form kHalfForms[] = {
    {"add{.rn}{.ftz}{.sat}.f16", "T T T", one_half<half_add>},
    {"add{.rn}{.ftz}{.sat}.f16x2", "T T T", both_halves<half_add>},
    {"sub{.rn}{.ftz}{.sat}.f16", "T T T", one_half<half_subtract>},
    {"sub{.rn}{.ftz}{.sat}.f16x2", "T T T", both_halves<half_subtract>},
    {"mul{.rn}{.ftz}{.sat}.f16", "T T T", one_half<half_multiply>},
    {"mul{.rn}{.ftz}{.sat}.f16x2", "T T T", both_halves<half_multiply>},
    {"fma.rn.f16", "T T T T", fast<InHalf<fused_to_odd>::low>},
    {"fma.rn.f16x2", "T T T T", fast<InHalf<fused_to_odd>::both>},
    {"fma.rn{.ftz}{.sat}.f16", "T T T T", one_half<half_fused>},
    {"fma.rn{.ftz}{.sat}.f16x2", "T T T T", both_halves<half_fused>},
    newer({"fma.rn{.ftz}.relu.f16", "T T T T", one_half<half_fused>}),
    newer({"fma.rn{.ftz}.relu.f16x2", "T T T T", both_halves<half_fused>}),
    {"neg{.ftz}.f16", "T T", one_half<half_negate>},
    {"neg{.ftz}.f16x2", "T T", both_halves<half_negate>},
    {"abs{.ftz}.f16", "T T", one_half<half_absolute>},
    {"abs{.ftz}.f16x2", "T T", both_halves<half_absolute>},
};

}  // namespace

std::span<const Form> half_forms() { return kHalfForms; }

}  // namespace workbook::sim::arithmetic
