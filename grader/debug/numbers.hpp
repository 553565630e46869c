// The bits of a register or of memory as a number.
#pragma once

#include <cstdint>
#include <string>

namespace workbook::debug {

/// Of a float of 2, 4 or 8 bytes.
double real_of(std::uint64_t bits, std::uint32_t bytes);
/// The shortest text that tells it from its neighbours, or "nan", "inf" or "-inf".
std::string real_text(std::uint64_t bits, std::uint32_t bytes);

/// `count` is from 1 to 64.
constexpr std::int64_t sign_extended(std::uint64_t bits, std::uint32_t count) {
  return static_cast<std::int64_t>(bits << (64 - count)) >> (64 - count);
}
constexpr std::uint64_t zero_extended(std::uint64_t bits, std::uint32_t count) {
  return bits << (64 - count) >> (64 - count);
}

}  // namespace workbook::debug
