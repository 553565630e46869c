// PTX's fundamental types.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

namespace workbook::ptx {

// clang-format off
enum class Type : std::uint8_t {
  pred, b8, b16, b32, b64, u8, u16, u32, u64, s8, s16, s32, s64, f16, f16x2, f32, f64, bf16, bf16x2
};
// clang-format on

/// From its name without the dot.
std::optional<Type> type_named(std::string_view name);
std::uint32_t size_of(Type type);

constexpr bool is_signed(Type type) { return type >= Type::s8 && type <= Type::s64; }
constexpr bool is_float(Type type) { return type >= Type::f16; }
constexpr bool is_bfloat(Type type) { return type >= Type::bf16; }
constexpr bool is_pair(Type type) { return type == Type::f16x2 || type == Type::bf16x2; }

}  // namespace workbook::ptx
