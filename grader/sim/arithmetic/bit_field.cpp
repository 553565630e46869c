// Counting, finding and rearranging the bits and bytes of a register.
#include <algorithm>
#include <bit>

#include "sim/arithmetic/lanewise.hpp"

namespace workbook::sim::arithmetic {
namespace {

constexpr u32 kNoSuchBit = 0xffffffff;

template <typename T>
u32 count_ones(T a) {
  return std::popcount(a);
}

template <typename T>
u32 count_leading_zeros(T a) {
  return std::countl_zero(a);
}

/// The highest bit that is not a copy of the sign.
template <typename T>
u32 find_highest(T a) {
  if constexpr (std::is_signed_v<T>) a = a < 0 ? ~a : a;
  return static_cast<u32>(std::bit_width(to_bits(a))) - 1;
}

template <typename T>
u32 find_shift_amount(T a) {
  const u32 place = find_highest(a);
  return place == kNoSuchBit ? kNoSuchBit : kWidth<T> - 1 - place;
}

u32 find_nth_set(u32 mask, u32 base, s32 offset) {
  if (offset == 0) return base < 32 && (mask >> base & 1) != 0 ? base : kNoSuchBit;
  const s32 step = offset > 0 ? 1 : -1;
  for (u32 place = base; place < 32; place += step) {
    if ((mask >> place & 1) != 0) offset -= step;
    if (offset == 0) return place;
  }
  return kNoSuchBit;
}

template <typename T>
T reverse_bits(T a) {
  u64 bits = __builtin_bswap64(a);
  bits = (bits & 0x0f0f0f0f0f0f0f0f) << 4 | (bits >> 4 & 0x0f0f0f0f0f0f0f0f);
  bits = (bits & 0x3333333333333333) << 2 | (bits >> 2 & 0x3333333333333333);
  bits = (bits & 0x5555555555555555) << 1 | (bits >> 1 & 0x5555555555555555);
  return static_cast<T>(bits >> (64 - kWidth<T>));
}

/// The manual allows up to 255. Beyond that a GPU cuts the number only in the 32-bit forms.
template <typename T>
using FieldPlace = std::conditional_t<sizeof(T) == 4, u8, u32>;

template <typename T>
T extract_field(T a, FieldPlace<T> start, FieldPlace<T> length) {
  if (length == 0) return 0;
  if (start >= kWidth<T>) return std::is_signed_v<T> ? a >> (kWidth<T> - 1) : 0;
  return static_cast<T>(extend(a >> start, std::min<u32>(length, 64), std::is_signed_v<T>));
}

template <typename T>
T insert_field(T field, T into, FieldPlace<T> start, FieldPlace<T> length) {
  if (start >= kWidth<T>) return into;
  const T mask = static_cast<T>(low_bits(length) << start);
  return (into & ~mask) | (field << start & mask);
}

u32 extend_low_bits(u32 a, u32 count, Mode mode) {
  count = mode.wrap ? count & 31 : std::min(count, 32U);
  return count == 0 ? 0 : extend(a, count, ptx::is_signed(mode.first_type));
}

u32 make_mask(u32 start, u32 length, Mode mode) {
  if (mode.wrap) return low_bits(length & 31) << (start & 31);
  return start < 32 ? low_bits(length) << start : 0;
}

/// Each digit of `selector` picks one of the eight bytes, or with its top bit that byte's sign.
u32 permute(u32 a, u32 b, u32 selector) {
  const u64 bytes = u64{b} << 32 | a;
  u32 result = 0;
  for (u32 i = 0; i < 4; ++i, selector >>= 4) {
    const s64 byte = extend(bytes >> (8 * (selector & 7)), 8, true);
    result |= static_cast<u32>(((selector & 8) != 0 ? byte >> 8 : byte) & 0xff) << (8 * i);
  }
  return result;
}

u32 permute_by_mode(u32 a, u32 b, u32 c, Mode mode) {
  static constexpr u16 kSelectors[][4] = {
      {0x3210, 0x4321, 0x5432, 0x6543},  // f4e
      {0x5670, 0x6701, 0x7012, 0x0123},  // b4e
      {0x0000, 0x1111, 0x2222, 0x3333},  // rc8
      {0x3210, 0x3211, 0x3222, 0x3333},  // ecl
      {0x0000, 0x1110, 0x2210, 0x3210},  // ecr
      {0x1010, 0x3232, 0x1010, 0x3232},  // rc16
  };
  const u32 row = static_cast<u32>(mode.variant) - static_cast<u32>(Variant::f4e);
  return permute(a, b, kSelectors[row][c & 3]);
}

constexpr Form kBitFieldForms[] = {
    {"popc.b32", "u32 T", fast<count_ones<u32>>},
    {"popc.b64", "u32 T", rare<count_ones<u64>>},
    {"clz.b32", "u32 T", rare<count_leading_zeros<u32>>},
    {"clz.b64", "u32 T", rare<count_leading_zeros<u64>>},
    {"bfind.s32", "u32 T", rare<find_highest<s32>>},
    {"bfind.u32", "u32 T", rare<find_highest<u32>>},
    {"bfind.s64", "u32 T", rare<find_highest<s64>>},
    {"bfind.u64", "u32 T", rare<find_highest<u64>>},
    {"bfind.shiftamt.s32", "u32 T", rare<find_shift_amount<s32>>},
    {"bfind.shiftamt.u32", "u32 T", rare<find_shift_amount<u32>>},
    {"bfind.shiftamt.s64", "u32 T", rare<find_shift_amount<s64>>},
    {"bfind.shiftamt.u64", "u32 T", rare<find_shift_amount<u64>>},
    {"fns.b32", "T T u32 s32", rare<find_nth_set>},

    {"brev.b32", "T T", rare<reverse_bits<u32>>},
    {"brev.b64", "T T", rare<reverse_bits<u64>>},
    {"bfe.s32", "T T u32 u32", rare<extract_field<s32>>},
    {"bfe.u32", "T T u32 u32", rare<extract_field<u32>>},
    {"bfe.s64", "T T u32 u32", rare<extract_field<s64>>},
    {"bfe.u64", "T T u32 u32", rare<extract_field<u64>>},
    {"bfi.b32", "T T T u32 u32", rare<insert_field<u32>>},
    {"bfi.b64", "T T T u32 u32", rare<insert_field<u64>>},
    {"szext.clamp|wrap.s32|u32", "T T u32", rare<extend_low_bits>},
    {"bmsk.clamp|wrap.b32", "T u32 u32", rare<make_mask>},
    {"prmt.b32", "T T T T", rare<permute>},
    {"prmt.b32.f4e|b4e|rc8|ecl|ecr|rc16", "T T T T", rare<permute_by_mode>},
};

}  // namespace

std::span<const Form> bit_field_forms() { return kBitFieldForms; }

}  // namespace workbook::sim::arithmetic
