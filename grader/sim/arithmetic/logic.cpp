// Moves, logic and shifts, on bits and on predicates.
#include "sim/arithmetic/integer.hpp"
#include "sim/arithmetic/lanewise.hpp"

namespace workbook::sim::arithmetic {
namespace {

template <typename T>
T unchanged(T a) {
  return a;
}

template <typename T>
T bitwise_not(T a) {
  return static_cast<T>(~a);
}

template <typename T>
T logical_not(T a) {
  return a == 0;
}

u32 look_up_table(u32 a, u32 b, u32 c, u32 table) {
  const auto choose = [](u32 where, u32 set, u32 clear) {
    return (where & set) | (~where & clear);
  };
  const auto entry = [&](u32 index) { return 0 - (table >> index & 1); };
  const auto by_c = [&](u32 index) { return choose(c, entry(index + 1), entry(index)); };
  return choose(a, choose(b, by_c(6), by_c(4)), choose(b, by_c(2), by_c(0)));
}

/// lop3 with a predicate as well: whether the result is not zero, and or or the last operand.
void look_up_and_test(Registers& registers, const Operation& operation, LaneMask lanes) {
  const auto source = [&](u32 index) { return registers.words(operation.operands[index]); };
  LaneMask nonzero = 0;
  for (u32 lane = 0; lane < kWarpSize; ++lane) {
    if ((lanes >> lane & 1) == 0) continue;
    const u32 result =
        look_up_table(source(2)[lane], source(3)[lane], source(4)[lane], source(5)[lane]);
    source(0)[lane] = result;
    if (result != 0) nonzero |= LaneMask{1} << lane;
  }
  registers.set_predicate(operation.operands[1], combined(nonzero, registers, operation, 6), lanes);
}

template <typename T>
T shift_left(T a, u32 count) {
  const Bits<T> places = count;
  return static_cast<T>(places < kWidth<T> ? to_bits(a) << places : 0);
}

template <typename T>
T shift_right(T a, u32 count) {
  const Bits<T> places = count;
  if constexpr (std::is_signed_v<T>) {
    return static_cast<T>(a >> minimum<Bits<T>>(places, kWidth<T> - 1));
  } else {
    return static_cast<T>(places < kWidth<T> ? to_bits(a) >> places : 0);
  }
}

template <bool Wrap>
u32 funnel_count(u32 count) {
  return Wrap ? count & 31 : minimum(count, 32U);
}

template <bool Wrap>
u32 funnel_left(u32 low, u32 high, u32 count) {
  const u32 places = funnel_count<Wrap>(count);
  return shift_left(high, places) | shift_right(low, 32 - places);
}

template <bool Wrap>
u32 funnel_right(u32 low, u32 high, u32 count) {
  const u32 places = funnel_count<Wrap>(count);
  return shift_left(high, 32 - places) | shift_right(low, places);
}

// A predicate is a mask of lanes, so one operation on bits serves the warp.
template <LaneMask (*Function)(LaneMask)>
void on_predicate(Registers& registers, const Operation& operation, LaneMask lanes) {
  const auto& operands = operation.operands;
  registers.set_predicate(operands[0], Function(registers.predicate(operands[1])), lanes);
}

template <LaneMask (*Function)(LaneMask, LaneMask)>
void on_predicates(Registers& registers, const Operation& operation, LaneMask lanes) {
  const auto& operands = operation.operands;
  registers.set_predicate(
      operands[0], Function(registers.predicate(operands[1]), registers.predicate(operands[2])),
      lanes);
}

constexpr Form kLogicForms[] = {
    {"mov.b16|u16|s16|b32|u32|s32|f32", "T T", fast<unchanged<u32>>},
    {"mov.b64|u64|s64|f64", "T T", fast<unchanged<u64>>},
    {"mov.pred", "T T", plain<on_predicate<unchanged>>},

    {"and.b16|b32", "T T T", fast<bitwise_and<u32>>},
    {"and.b64", "T T T", fast<bitwise_and<u64>>},
    {"and.pred", "T T T", plain<on_predicates<bitwise_and>>},
    {"or.b16|b32", "T T T", fast<bitwise_or<u32>>},
    {"or.b64", "T T T", fast<bitwise_or<u64>>},
    {"or.pred", "T T T", plain<on_predicates<bitwise_or>>},
    {"xor.b16|b32", "T T T", fast<bitwise_xor<u32>>},
    {"xor.b64", "T T T", fast<bitwise_xor<u64>>},
    {"xor.pred", "T T T", plain<on_predicates<bitwise_xor>>},
    {"not.b16|b32", "T T", fast<bitwise_not<u32>>},
    {"not.b64", "T T", fast<bitwise_not<u64>>},
    {"not.pred", "T T", plain<on_predicate<bitwise_not>>},
    {"cnot.b16", "T T", rare<logical_not<u16>>},
    {"cnot.b32", "T T", rare<logical_not<u32>>},
    {"cnot.b64", "T T", rare<logical_not<u64>>},
    {"lop3.b32", "T T T T T", rare<look_up_table>},
    {"lop3.and|or.b32", "T|pred T T T T pred", plain<look_up_and_test>},

    {"shl.b16|b32", "T T u32", fast<shift_left<u32>>},
    {"shl.b64", "T T u32", fast<shift_left<u64>>},
    {"shr.b16|u16", "T T u32", fast<shift_right<u16>>},
    {"shr.b32|u32", "T T u32", fast<shift_right<u32>>},
    {"shr.b64|u64", "T T u32", fast<shift_right<u64>>},
    {"shr.s16", "T T u32", rare<shift_right<s16>>},
    {"shr.s32", "T T u32", fast<shift_right<s32>>},
    {"shr.s64", "T T u32", fast<shift_right<s64>>},
    {"shf.l.wrap.b32", "T T T u32", fast<funnel_left<true>>},
    {"shf.r.wrap.b32", "T T T u32", fast<funnel_right<true>>},
    {"shf.l.clamp.b32", "T T T u32", rare<funnel_left<false>>},
    {"shf.r.clamp.b32", "T T T u32", rare<funnel_right<false>>},
};

}  // namespace

std::span<const Form> logic_forms() { return kLogicForms; }

}  // namespace workbook::sim::arithmetic
