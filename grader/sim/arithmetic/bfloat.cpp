// Arithmetic on bf16 and bf16x2.
#include <cmath>

#include "sim/arithmetic/lanewise.hpp"
#include "sim/arithmetic/sixteen_bit.hpp"

namespace workbook::sim::arithmetic {
namespace {

f32 single_sum(f32 a, f32 b) { return a + b; }
f32 single_difference(f32 a, f32 b) { return a - b; }
f32 single_product(f32 a, f32 b) { return a * b; }
f32 single_opposite(f32 a) { return -a; }
f32 single_magnitude(f32 a) { return std::fabs(a); }
f32 fused_and_rectified(f32 a, f32 b, f32 c) { return rectified(fused_to_odd(a, b, c)); }

// For 8.0, nvcc writes sums and products as fma.
constexpr Form kBfloatForms[] = {
    newer({"fma.rn.bf16", "T T T T", fast<InBfloat<fused_to_odd>::low>}),
    newer({"fma.rn.bf16x2", "T T T T", fast<InBfloat<fused_to_odd>::both>}),
    newer({"fma.rn.relu.bf16", "T T T T", rare<InBfloat<fused_and_rectified>::low>}),
    newer({"fma.rn.relu.bf16x2", "T T T T", rare<InBfloat<fused_and_rectified>::both>}),
    newer({"add{.rn}.bf16", "T T T", fast<InBfloat<single_sum>::low>}),
    newer({"add{.rn}.bf16x2", "T T T", fast<InBfloat<single_sum>::both>}),
    newer({"sub{.rn}.bf16", "T T T", rare<InBfloat<single_difference>::low>}),
    newer({"sub{.rn}.bf16x2", "T T T", rare<InBfloat<single_difference>::both>}),
    newer({"mul{.rn}.bf16", "T T T", fast<InBfloat<single_product>::low>}),
    newer({"mul{.rn}.bf16x2", "T T T", rare<InBfloat<single_product>::both>}),
    newer({"neg.bf16", "T T", rare<InBfloat<single_opposite>::low>}),
    newer({"neg.bf16x2", "T T", rare<InBfloat<single_opposite>::both>}),
    newer({"abs.bf16", "T T", rare<InBfloat<single_magnitude>::low>}),
    newer({"abs.bf16x2", "T T", rare<InBfloat<single_magnitude>::both>}),
};

}  // namespace

std::span<const Form> bfloat_forms() { return kBfloatForms; }

}  // namespace workbook::sim::arithmetic
