// The values that instructions work on, under PTX's names, and their bits in a register.
#pragma once

#include <cstdint>
#include <type_traits>

namespace workbook::sim::arithmetic {

using u8 = std::uint8_t;
using u16 = std::uint16_t;
using u32 = std::uint32_t;
using u64 = std::uint64_t;
using s8 = std::int8_t;
using s16 = std::int16_t;
using s32 = std::int32_t;
using s64 = std::int64_t;
using f32 = float;
using f64 = double;
__extension__ using u128 = unsigned __int128;
__extension__ using s128 = __int128;

template <typename T>
constexpr u32 kWidth = 8 * sizeof(T);

/// What holds a T in a register. Integers are added and multiplied in it too, where they wrap.
template <typename T>
using Bits = std::conditional_t<sizeof(T) == 8, u64, u32>;

/// The integer of twice T's width.
template <typename T>
using Doubled = std::conditional_t<
    std::is_signed_v<T>,
    std::conditional_t<sizeof(T) == 2, s32, std::conditional_t<sizeof(T) == 4, s64, s128>>,
    std::conditional_t<sizeof(T) == 2, u32, std::conditional_t<sizeof(T) == 4, u64, u128>>>;

template <typename T>
[[gnu::always_inline]] constexpr Bits<T> to_bits(T value) {
  if constexpr (std::is_floating_point_v<T>) {
    return __builtin_bit_cast(Bits<T>, value);
  } else {
    return static_cast<Bits<T>>(value);
  }
}

template <typename T>
[[gnu::always_inline]] constexpr T from_bits(Bits<T> bits) {
  if constexpr (std::is_floating_point_v<T>) {
    return __builtin_bit_cast(T, bits);
  } else {
    return static_cast<T>(bits);
  }
}

/// `condition ? a : b` on bits. Unlike that, it never becomes a branch that stops the vectoriser.
template <typename T>
[[gnu::always_inline]] constexpr T blend(bool condition, T a, T b) {
  const Bits<T> mask = Bits<T>{0} - condition;
  return from_bits<T>((to_bits(a) & mask) | (to_bits(b) & ~mask));
}

/// Ones in the lowest `count` bits, all of them from 64 up.
constexpr u64 low_bits(u32 count) { return count >= 64 ? ~u64{0} : (u64{1} << count) - 1; }

/// The lowest `width` bits, from 1 to 64, as a signed or an unsigned number.
constexpr s64 extend(u64 bits, u32 width, bool is_signed) {
  const u32 rest = 64 - width;
  return is_signed ? static_cast<s64>(bits << rest) >> rest
                   : static_cast<s64>(bits & low_bits(width));
}

/// The nearest number that fits in `width` bits.
constexpr s128 clamp_to_width(s128 value, u32 width, bool is_signed) {
  const s128 highest = low_bits(is_signed ? width - 1 : width);
  const s128 lowest = is_signed ? -highest - 1 : 0;
  return value < lowest ? lowest : value > highest ? highest : value;
}

}  // namespace workbook::sim::arithmetic
