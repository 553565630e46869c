// Comparison and selection.
#include <cmath>

#include "sim/arithmetic/float_format.hpp"
#include "sim/arithmetic/lanewise.hpp"

namespace workbook::sim::arithmetic {
namespace {

/// The lanes in which a[lane] and b[lane] stand in one of `relations`.
template <typename T>
LaneMask lanes_related(const Word* a, const Word* b, u32 relations) {
  // Test for the other relations, and invert, where they are fewer or spare the test for NaN.
  const bool invert = std::is_floating_point_v<T> ? (relations & kUnordered) != 0
                                                  : (relations & (relations - 1)) != 0;
  if (invert) relations = ~relations;
  const auto less = [](const Word* x, const Word* y) {
    return lanes_where<T>([=](u32 lane) { return read_lane<T>(x, lane) < read_lane<T>(y, lane); });
  };
  LaneMask mask = 0;
  if ((relations & kLess) != 0) mask |= less(a, b);
  if ((relations & kGreater) != 0) mask |= less(b, a);
  if ((relations & kEqual) != 0) {
    mask |=
        lanes_where<T>([=](u32 lane) { return read_lane<T>(a, lane) == read_lane<T>(b, lane); });
  }
  return invert ? ~mask : mask;
}

/// A lane's value in any float type. `half` picks from a pair.
f64 comparable_float(const Word* row, u32 lane, ptx::Type type, Mode mode, u32 half) {
  if (type == ptx::Type::f64) return read_lane<f64>(row, lane);
  if (type == ptx::Type::f32) return flushed(read_lane<f32>(row, lane), flags_of(mode));
  if (ptx::is_bfloat(type)) return from_bfloat(row[lane] >> (16 * half));
  return from_half(flushed_half(row[lane] >> (16 * half), mode.ftz));
}

/// The general comparison, of operands `first` and `first + 1`.
LaneMask compare_operands(const Registers& registers, const Operation& operation, u32 first,
                          ptx::Type type, u32 half = 0) {
  const Word* a = registers.words(operation.operands[first]);
  const Word* b = registers.words(operation.operands[first + 1]);
  const Mode mode = mode_of(operation);
  const u32 width = 8 * ptx::size_of(type);
  const auto integer = [&](const Word* row, u32 lane) -> s128 {
    const u64 bits = width == 64 ? read_lane<u64>(row, lane) : row[lane] & low_bits(width);
    return ptx::is_signed(type) ? s128{extend(bits, width, true)} : s128{bits};
  };
  LaneMask mask = 0;
  for (u32 lane = 0; lane < kWarpSize; ++lane) {
    const Relation relation = ptx::is_float(type)
                                  ? relation_of(comparable_float(a, lane, type, mode, half),
                                                comparable_float(b, lane, type, mode, half))
                                  : relation_of(integer(a, lane), integer(b, lane));
    if ((relation & mode.comparison) != 0) mask |= LaneMask{1} << lane;
  }
  return mask;
}

template <typename T>
void setp_plain(Registers& registers, const Operation& operation, LaneMask lanes) {
  const auto& operands = operation.operands;
  const Word *a = registers.words(operands[1]), *b = registers.words(operands[2]);
  const u32 relations = mode_of(operation).comparison;
  if (std::has_single_bit(lanes)) {
    const u32 lane = std::countr_zero(lanes);
    const bool holds = (relation_of(read_lane<T>(a, lane), read_lane<T>(b, lane)) & relations) != 0;
    return registers.set_predicate(operands[0], holds ? lanes : 0, lanes);
  }
  registers.set_predicate(operands[0], lanes_related<T>(a, b, relations), lanes);
}

void setp_one(Registers& registers, const Operation& operation, LaneMask lanes) {
  const LaneMask mask = compare_operands(registers, operation, 1, mode_of(operation).first_type);
  registers.set_predicate(operation.operands[0], combined(mask, registers, operation, 3), lanes);
}

/// The second predicate gets the opposite result, or for pairs that of the upper halves.
void setp_two(Registers& registers, const Operation& operation, LaneMask lanes) {
  const ptx::Type type = mode_of(operation).first_type;
  const LaneMask first = compare_operands(registers, operation, 2, type);
  const LaneMask second =
      ptx::is_pair(type) ? compare_operands(registers, operation, 2, type, 1) : ~first;
  const LaneMask p = combined(first, registers, operation, 4);
  const LaneMask q = combined(second, registers, operation, 4);
  registers.set_predicate(operation.operands[0], p, lanes);
  registers.set_predicate(operation.operands[1], q, lanes);
}

u32 truth_in(ptx::Type type) {
  if (type == ptx::Type::f32) return to_bits(1.0F);
  if (ptx::is_bfloat(type)) return nearest_bfloat(1);
  return ptx::is_float(type) ? to_half(1.0) : ~0U;
}

void set_value(Registers& registers, const Operation& operation, LaneMask lanes) {
  const Mode mode = mode_of(operation);
  const auto holds = [&](u32 half) {
    return combined(compare_operands(registers, operation, 1, mode.second_type, half), registers,
                    operation, 3);
  };
  const bool pair = ptx::is_pair(mode.second_type);
  const u32 truth = truth_in(mode.first_type) & (pair ? 0xffff : ~0U);
  const LaneMask low = holds(0);
  const LaneMask high = pair ? holds(1) : 0;
  write_lanes(registers.words(operation.operands[0]), lanes, [=](u32 lane) -> u32 {
    return (low >> lane & 1) * truth | (high >> lane & 1) * truth << 16;
  });
}

template <typename T>
void select_by_predicate(Registers& registers, const Operation& operation, LaneMask lanes) {
  const Source<T> a(registers, operation, 1);
  const Source<T> b(registers, operation, 2);
  const LaneMask chosen = registers.predicate(operation.operands[3]);
  write_lanes(registers.words(operation.operands[0]), lanes, [&](u32 lane) {
    return blend((chosen & kLaneBits<T>.of[lane]) == 0, b[lane], a[lane]);
  });
}

template <typename T>
T select_by_integer(T a, T b, s32 c) {
  return c >= 0 ? a : b;
}

template <typename T>
T select_by_float(T a, T b, f32 c, FloatFlags flags) {
  return flushed(c, flags) >= 0 ? a : b;
}

bool in_class(int kind, Variant variant) {
  switch (variant) {
    case Variant::finite:
      return kind != FP_INFINITE && kind != FP_NAN;
    case Variant::infinite:
      return kind == FP_INFINITE;
    case Variant::number:
      return kind != FP_NAN;
    case Variant::notanumber:
      return kind == FP_NAN;
    case Variant::normal:
      return kind == FP_NORMAL || kind == FP_ZERO;
    default:
      return kind == FP_SUBNORMAL;
  }
}

template <typename T>
void test_class(Registers& registers, const Operation& operation, LaneMask lanes) {
  const Source<T> a(registers, operation, 1);
  LaneMask mask = 0;
  for (u32 lane = 0; lane < kWarpSize; ++lane) {
    if (in_class(std::fpclassify(a[lane]), mode_of(operation).variant)) mask |= LaneMask{1} << lane;
  }
  registers.set_predicate(operation.operands[0], mask, lanes);
}

// clang-format off
constexpr Form kComparisonForms[] = {
    {"setp.CMP.s16", "pred T T", vectorised<setp_plain<s16>>},
    {"setp.CMP.s32", "pred T T", vectorised<setp_plain<s32>>},
    {"setp.CMP.s64", "pred T T", vectorised<setp_plain<s64>>},
    {"setp.CMP_UNSIGNED.b16|u16", "pred T T", vectorised<setp_plain<u16>>},
    {"setp.CMP_UNSIGNED.b32|u32", "pred T T", vectorised<setp_plain<u32>>},
    {"setp.CMP_UNSIGNED.b64|u64", "pred T T", vectorised<setp_plain<u64>>},
    {"setp.CMP_FLOAT.f32", "pred T T", vectorised<setp_plain<f32>>},
    {"setp.CMP_FLOAT.f64", "pred T T", vectorised<setp_plain<f64>>},
    {"setp.CMP_FLOAT{.ftz}.f16|f32", "pred T T", plain<setp_one>},
    {"setp.CMP_FLOAT.and|or|xor{.ftz}.f16|f32|f64", "pred T T pred", plain<setp_one>},
    {"setp.CMP_UNSIGNED.and|or|xor.INTEGER_OR_BITS", "pred T T pred", plain<setp_one>},
    {"setp.CMP_FLOAT{.ftz}.f16x2|f32|f64", "pred|pred T T", plain<setp_two>},
    {"setp.CMP_UNSIGNED.INTEGER_OR_BITS", "pred|pred T T", plain<setp_two>},
    {"setp.CMP_FLOAT.and|or|xor{.ftz}.f16x2|f32|f64", "pred|pred T T pred", plain<setp_two>},
    {"setp.CMP_UNSIGNED.and|or|xor.INTEGER_OR_BITS", "pred|pred T T pred", plain<setp_two>},

    {"set.CMP_UNSIGNED.u32|s32|f16|f32.INTEGER_OR_BITS", "T U U", plain<set_value>},
    {"set.CMP_FLOAT{.ftz}.u32|s32|f16|f32.f32|f64", "T U U", plain<set_value>},
    {"set.CMP_FLOAT{.ftz}.u16|s16|u32|s32|f16.f16", "T U U", plain<set_value>},
    {"set.CMP_FLOAT{.ftz}.u32|s32|f16x2.f16x2", "T U U", plain<set_value>},
    {"set.CMP_UNSIGNED.and|or|xor.u32|s32|f16|f32.INTEGER_OR_BITS", "T U U pred", plain<set_value>},
    {"set.CMP_FLOAT.and|or|xor{.ftz}.u32|s32|f16|f32.f32|f64", "T U U pred", plain<set_value>},
    {"set.CMP_FLOAT.and|or|xor{.ftz}.u16|s16|u32|s32|f16.f16", "T U U pred", plain<set_value>},
    {"set.CMP_FLOAT.and|or|xor{.ftz}.u32|s32|f16x2.f16x2", "T U U pred", plain<set_value>},

    newer({"setp.CMP_FLOAT.bf16", "pred T T", plain<setp_one>}),
    newer({"setp.CMP_FLOAT.and|or|xor.bf16", "pred T T pred", plain<setp_one>}),
    newer({"setp.CMP_FLOAT.bf16x2", "pred|pred T T", plain<setp_two>}),
    newer({"setp.CMP_FLOAT.and|or|xor.bf16x2", "pred|pred T T pred", plain<setp_two>}),
    newer({"set.CMP_UNSIGNED.bf16.INTEGER_OR_BITS", "T U U", plain<set_value>}),
    newer({"set.CMP_FLOAT.bf16.f16|f32|f64", "T U U", plain<set_value>}),
    newer({"set.CMP_FLOAT.u16|s16|u32|s32|bf16.bf16", "T U U", plain<set_value>}),
    newer({"set.CMP_FLOAT.u32|s32|bf16x2.bf16x2", "T U U", plain<set_value>}),
    newer({"set.CMP_UNSIGNED.and|or|xor.bf16.INTEGER_OR_BITS", "T U U pred", plain<set_value>}),
    newer({"set.CMP_FLOAT.and|or|xor.bf16.f16|f32|f64", "T U U pred", plain<set_value>}),
    newer({"set.CMP_FLOAT.and|or|xor.u16|s16|u32|s32|bf16.bf16", "T U U pred", plain<set_value>}),
    newer({"set.CMP_FLOAT.and|or|xor.u32|s32|bf16x2.bf16x2", "T U U pred", plain<set_value>}),

    {"selp.b16|u16|s16|b32|u32|s32|f32", "T T T pred", vectorised<select_by_predicate<u32>>},
    {"selp.b64|u64|s64|f64", "T T T pred", vectorised<select_by_predicate<u64>>},
    {"slct.b16|u16|s16|b32|u32|s32|f32.s32", "T T T U", rare<select_by_integer<u32>>},
    {"slct.b64|u64|s64|f64.s32", "T T T U", rare<select_by_integer<u64>>},
    {"slct{.ftz}.b16|u16|s16|b32|u32|s32|f32.f32", "T T T U", rare<select_by_float<u32>>},
    {"slct{.ftz}.b64|u64|s64|f64.f32", "T T T U", rare<select_by_float<u64>>},
    {"testp.finite|infinite|number|notanumber|normal|subnormal.f32", "pred T", plain<test_class<f32>>},
    {"testp.finite|infinite|number|notanumber|normal|subnormal.f64", "pred T", plain<test_class<f64>>},
};
// clang-format on

}  // namespace

std::span<const Form> comparison_forms() { return kComparisonForms; }

}  // namespace workbook::sim::arithmetic
