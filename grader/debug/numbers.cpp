#include "debug/numbers.hpp"

#include <fmt/core.h>

#include <bit>
#include <cmath>

#include "course/element_type.hpp"

namespace workbook::debug {

double real_of(std::uint64_t bits, std::uint32_t bytes) {
  if (bytes == sizeof(double)) return std::bit_cast<double>(bits);
  if (bytes == sizeof(float)) return std::bit_cast<float>(static_cast<std::uint32_t>(bits));
  return from_float16(static_cast<std::uint16_t>(bits));
}

std::string real_text(std::uint64_t bits, std::uint32_t bytes) {
  const double value = real_of(bits, bytes);
  if (std::isnan(value)) return "nan";
  if (bytes == sizeof(double)) return fmt::format("{}", value);
  return fmt::format("{}", static_cast<float>(value));
}

}  // namespace workbook::debug
