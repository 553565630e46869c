#include "debug/numbers.hpp"

#include <fmt/core.h>

#include <bit>
#include <cmath>

namespace workbook::debug {

double real_of(std::uint64_t bits, std::uint32_t bytes) {
  if (bytes == sizeof(double)) return std::bit_cast<double>(bits);
  if (bytes == sizeof(float)) return std::bit_cast<float>(static_cast<std::uint32_t>(bits));
  const int exponent = static_cast<int>(bits >> 10 & 31), fraction = static_cast<int>(bits & 1023);
  const double size = exponent == 31  ? (fraction == 0 ? INFINITY : NAN)
                      : exponent == 0 ? std::ldexp(fraction, -24)
                                      : std::ldexp(1024 + fraction, exponent - 25);
  return (bits & 0x8000) != 0 ? -size : size;
}

std::string real_text(std::uint64_t bits, std::uint32_t bytes) {
  const double value = real_of(bits, bytes);
  if (std::isnan(value)) return "nan";
  if (bytes == sizeof(double)) return fmt::format("{}", value);
  return fmt::format("{}", static_cast<float>(value));
}

}  // namespace workbook::debug
