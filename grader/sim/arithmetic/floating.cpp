// Single and double precision where IEEE 754 fixes the result, which the host then computes.
#include "sim/arithmetic/floating.hpp"

#include <cfenv>
#include <cmath>

#include "sim/arithmetic/lanewise.hpp"

namespace workbook::sim::arithmetic {
namespace {

template <typename T>
T float_subtract(T a, T b) {
  return with_gpu_nan(a - b, b, a);
}

template <typename T>
T float_multiply(T a, T b) {
  return with_gpu_nan(a * b, b, a);
}

template <typename T>
T fused(T a, T b, T c) {
  return with_gpu_nan(std::fma(a, b, c), b, c, a);
}

template <typename T>
T float_divide(T a, T b) {
  return with_gpu_nan(a / b, a, b);
}

template <typename T>
T reciprocal(T a) {
  return with_gpu_nan(1 / a, a);
}

template <typename T>
T square_root(T a) {
  return with_gpu_nan(std::sqrt(a), a);
}

template <typename T>
T float_negate(T a) {
  return with_gpu_nan(-a, a);
}

template <typename T>
T float_absolute(T a) {
  return with_gpu_nan(std::fabs(a), a);
}

template <typename T>
T with_sign_of(T sign, T magnitude) {
  return std::copysign(magnitude, sign);
}

/// `Function` under .ftz and .sat, where the mode has them. `Precise` is the same in double, for
/// a function whose result can round up out of the subnormals.
template <auto Function, auto Precise>
struct Modified;

template <typename... Operands, f32 (*Function)(Operands...), auto Precise>
struct Modified<Function, Precise> {
  static f32 apply(Operands... operands, FloatFlags flags) {
    f32 result = flushed(Function(flushed(operands, flags)...), flags);
    if constexpr (!std::is_null_pointer_v<decltype(Precise)>) {
      result = flushed_result(result, Precise(flushed(operands, flags)...), flags);
    }
    return from_bits<f32>((to_bits(saturated(result)) & flags.sat) |
                          (to_bits(result) & ~flags.sat));
  }
};

template <auto Function, auto Precise = nullptr>
constexpr auto modified = &Modified<Function, Precise>::apply;

f64 precise_product(f64 a, f64 b) { return a * b; }
f64 precise_fused(f64 a, f64 b, f64 c) { return a * b + c; }
f64 precise_quotient(f64 a, f64 b) { return a / b; }

/// Runs a handler with the host rounding as the mode says. The handler loads its operands after
/// the first call and stores its results before the second, so no arithmetic moves across them.
template <HandlerChoice Choice>
void run_rounded(Registers& registers, const Operation& operation, LaneMask lanes) {
  static constexpr int kHostModes[] = {FE_TONEAREST, FE_TOWARDZERO, FE_DOWNWARD, FE_UPWARD};
  const Rounding rounding = mode_of(operation).rounding;
  if (rounding == Rounding::nearest_even) return Choice(FastPaths::on)(registers, operation, lanes);
  std::fesetround(kHostModes[static_cast<u8>(rounding)]);
  Choice(FastPaths::on)(registers, operation, lanes);
  std::fesetround(FE_TONEAREST);
}

template <HandlerChoice Choice>
constexpr HandlerChoice rounded = plain<run_rounded<Choice>>;

// clang-format off
constexpr Form kFloatingForms[] = {
    {"add{.rn}.f32", "T T T", fast<float_add<f32>>},
    {"add{.rn}.f64", "T T T", fast<float_add<f64>>},
    {"add{.rn|rz|rm|rp}{.ftz}{.sat}.f32", "T T T", rounded<fast<modified<float_add<f32>>>>},
    {"add.rz|rm|rp.f64", "T T T", rounded<fast<float_add<f64>>>},
    {"sub{.rn}.f32", "T T T", fast<float_subtract<f32>>},
    {"sub{.rn}.f64", "T T T", fast<float_subtract<f64>>},
    {"sub{.rn|rz|rm|rp}{.ftz}{.sat}.f32", "T T T", rounded<fast<modified<float_subtract<f32>>>>},
    {"sub.rz|rm|rp.f64", "T T T", rounded<fast<float_subtract<f64>>>},
    {"mul{.rn}.f32", "T T T", fast<float_multiply<f32>>},
    {"mul{.rn}.f64", "T T T", fast<float_multiply<f64>>},
    {"mul{.rn|rz|rm|rp}{.ftz}{.sat}.f32", "T T T", rounded<fast<modified<float_multiply<f32>, precise_product>>>},
    {"mul.rz|rm|rp.f64", "T T T", rounded<fast<float_multiply<f64>>>},
    {"fma.rn.f32", "T T T T", fast<fused<f32>>},
    {"fma.rn.f64", "T T T T", fast<fused<f64>>},
    {"fma.rn|rz|rm|rp{.ftz}{.sat}.f32", "T T T T", rounded<fast<modified<fused<f32>, precise_fused>>>},
    {"fma.rz|rm|rp.f64", "T T T T", rounded<fast<fused<f64>>>},
    {"mad.rn|rz|rm|rp{.ftz}{.sat}.f32", "T T T T", rounded<fast<modified<fused<f32>, precise_fused>>>},
    {"mad.rn|rz|rm|rp.f64", "T T T T", rounded<fast<fused<f64>>>},

    {"div.rn|rz|rm|rp|full.f32", "T T T", rounded<fast<float_divide<f32>>>},
    {"div.rn|rz|rm|rp|full.ftz.f32", "T T T", rounded<rare<modified<float_divide<f32>, precise_quotient>>>},
    {"div.rn|rz|rm|rp.f64", "T T T", rounded<fast<float_divide<f64>>>},
    {"rcp.rn|approx.f32", "T T", fast<reciprocal<f32>>},
    {"rcp.rn|rz|rm|rp|approx{.ftz}.f32", "T T", rounded<fast<modified<reciprocal<f32>>>>},
    {"rcp.rn|rz|rm|rp{.ftz}.f64", "T T", rounded<rare<reciprocal<f64>>>},
    {"sqrt.rn|approx.f32", "T T", fast<square_root<f32>>},
    {"sqrt.rn|rz|rm|rp|approx{.ftz}.f32", "T T", rounded<fast<modified<square_root<f32>>>>},
    {"sqrt.rn|rz|rm|rp.f64", "T T", rounded<rare<square_root<f64>>>},

    {"neg.f32", "T T", fast<float_negate<f32>>},
    {"neg.ftz.f32", "T T", fast<modified<float_negate<f32>>>},
    {"neg.f64", "T T", fast<float_negate<f64>>},
    {"abs.f32", "T T", fast<float_absolute<f32>>},
    {"abs.ftz.f32", "T T", fast<modified<float_absolute<f32>>>},
    {"abs.f64", "T T", fast<float_absolute<f64>>},
    {"copysign.f32", "T T T", fast<with_sign_of<f32>>},
    {"copysign.f64", "T T T", rare<with_sign_of<f64>>},
    {"min.f32", "T T T", fast<float_minimum<f32>>},
    {"min.ftz.f32", "T T T", fast<modified<float_minimum<f32>>>},
    {"min.f64", "T T T", rare<float_minimum<f64>>},
    {"max.f32", "T T T", fast<float_maximum<f32>>},
    {"max.ftz.f32", "T T T", fast<modified<float_maximum<f32>>>},
    {"max.f64", "T T T", rare<float_maximum<f64>>},
};
// clang-format on

}  // namespace

std::span<const Form> floating_forms() { return kFloatingForms; }

}  // namespace workbook::sim::arithmetic
