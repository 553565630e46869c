// Extended-precision integer arithmetic, which passes a carry from one instruction to the next.
#include <bit>

#include "sim/arithmetic/integer.hpp"
#include "sim/arithmetic/lanewise.hpp"

namespace workbook::sim::arithmetic {
namespace {

/// Every one of these instructions is the sum of two terms and a carry. As in the hardware, a
/// difference adds the complement, and so the flag after it is set when nothing was borrowed.
enum class Terms { sum, difference, low_product, high_product };

enum CarryUse : u8 { kCarryIn = 1, kCarryOut = 2, kCarryBoth = kCarryIn | kCarryOut };

template <typename T, Terms Kind>
u128 sum_of_terms(const Registers& registers, const Operation& operation, u32 lane) {
  const auto source = [&](u32 index) { return Source<T>(registers, operation, index)[lane]; };
  const T a = source(1);
  const T b = source(2);
  switch (Kind) {
    case Terms::sum:
      return u128{to_bits(a)} + to_bits(b);
    case Terms::difference:
      return u128{to_bits(a)} + to_bits<T>(~b);
    case Terms::low_product:
      return u128{to_bits(multiply_low(a, b))} + to_bits(source(3));
    default:
      return u128{to_bits(multiply_high(a, b))} + to_bits(source(3));
  }
}

template <typename T, Terms Kind, CarryUse Use>
void add_terms(Registers& registers, const Operation& operation, LaneMask lanes) {
  constexpr LaneMask kFirstCarry = Kind == Terms::difference ? kAllLanes : 0;
  const LaneMask carry_in = (Use & kCarryIn) != 0 ? registers.carry : kFirstCarry;
  LaneMask carry_out = 0;
  for (LaneMask rest = lanes; rest != 0; rest &= rest - 1) {
    const u32 lane = std::countr_zero(rest);
    const u128 sum = sum_of_terms<T, Kind>(registers, operation, lane) + (carry_in >> lane & 1);
    write_lane(registers.words(operation.operands[0]), lane, static_cast<T>(sum));
    carry_out |= static_cast<LaneMask>(sum >> kWidth<T>) << lane;
  }
  if ((Use & kCarryOut) != 0) registers.carry = (registers.carry & ~lanes) | carry_out;
}

template <typename T, Terms Kind, CarryUse Use>
constexpr HandlerChoice chained = plain<add_terms<T, Kind, Use>>;

constexpr Form kCarryForms[] = {
    {"add.cc.s32|u32", "T T T", chained<u32, Terms::sum, kCarryOut>},
    {"add.cc.s64|u64", "T T T", chained<u64, Terms::sum, kCarryOut>},
    {"addc.s32|u32", "T T T", chained<u32, Terms::sum, kCarryIn>},
    {"addc.s64|u64", "T T T", chained<u64, Terms::sum, kCarryIn>},
    {"addc.cc.s32|u32", "T T T", chained<u32, Terms::sum, kCarryBoth>},
    {"addc.cc.s64|u64", "T T T", chained<u64, Terms::sum, kCarryBoth>},

    {"sub.cc.s32|u32", "T T T", chained<u32, Terms::difference, kCarryOut>},
    {"sub.cc.s64|u64", "T T T", chained<u64, Terms::difference, kCarryOut>},
    {"subc.s32|u32", "T T T", chained<u32, Terms::difference, kCarryIn>},
    {"subc.s64|u64", "T T T", chained<u64, Terms::difference, kCarryIn>},
    {"subc.cc.s32|u32", "T T T", chained<u32, Terms::difference, kCarryBoth>},
    {"subc.cc.s64|u64", "T T T", chained<u64, Terms::difference, kCarryBoth>},

    {"mad.lo.cc.s32|u32", "T T T T", chained<u32, Terms::low_product, kCarryOut>},
    {"mad.lo.cc.s64|u64", "T T T T", chained<u64, Terms::low_product, kCarryOut>},
    {"madc.lo.s32|u32", "T T T T", chained<u32, Terms::low_product, kCarryIn>},
    {"madc.lo.s64|u64", "T T T T", chained<u64, Terms::low_product, kCarryIn>},
    {"madc.lo.cc.s32|u32", "T T T T", chained<u32, Terms::low_product, kCarryBoth>},
    {"madc.lo.cc.s64|u64", "T T T T", chained<u64, Terms::low_product, kCarryBoth>},

    {"mad.hi.cc.s32", "T T T T", chained<s32, Terms::high_product, kCarryOut>},
    {"mad.hi.cc.u32", "T T T T", chained<u32, Terms::high_product, kCarryOut>},
    {"mad.hi.cc.s64", "T T T T", chained<s64, Terms::high_product, kCarryOut>},
    {"mad.hi.cc.u64", "T T T T", chained<u64, Terms::high_product, kCarryOut>},
    {"madc.hi.s32", "T T T T", chained<s32, Terms::high_product, kCarryIn>},
    {"madc.hi.u32", "T T T T", chained<u32, Terms::high_product, kCarryIn>},
    {"madc.hi.s64", "T T T T", chained<s64, Terms::high_product, kCarryIn>},
    {"madc.hi.u64", "T T T T", chained<u64, Terms::high_product, kCarryIn>},
    {"madc.hi.cc.s32", "T T T T", chained<s32, Terms::high_product, kCarryBoth>},
    {"madc.hi.cc.u32", "T T T T", chained<u32, Terms::high_product, kCarryBoth>},
    {"madc.hi.cc.s64", "T T T T", chained<s64, Terms::high_product, kCarryBoth>},
    {"madc.hi.cc.u64", "T T T T", chained<u64, Terms::high_product, kCarryBoth>},
};

}  // namespace

std::span<const Form> carry_forms() { return kCarryForms; }

}  // namespace workbook::sim::arithmetic
