#include "sim/arithmetic/mode.hpp"

#include <algorithm>
#include <optional>

namespace workbook::sim::arithmetic {
namespace {

// Each list is in the order of the values that it names.
constexpr std::string_view kRoundingNames[] = {"rn", "rz", "rm", "rp"};
constexpr std::string_view kIntegralRoundingNames[] = {"rni", "rzi", "rmi", "rpi"};
constexpr std::string_view kComparisonNames[] = {
    "", "lt", "eq", "le", "gt", "ne", "ge", "num", "nan", "ltu", "equ", "leu", "gtu", "neu", "geu"};
constexpr std::string_view kUnsignedComparisonNames[] = {"", "lo", "", "ls", "hi", "", "hs"};
constexpr std::string_view kVariantNames[] = {
    "",       "and",       "or",   "xor",    "f4e",      "b4e",    "rc8",
    "ecl",    "ecr",       "rc16", "finite", "infinite", "number", "notanumber",
    "normal", "subnormal", "add",  "min",    "max",      "xorsign"};

std::optional<u8> place_of(std::string_view word, std::span<const std::string_view> names) {
  const auto found = std::find(names.begin(), names.end(), word);
  if (found == names.end()) return std::nullopt;
  return static_cast<u8>(found - names.begin());
}

void read_word(std::string_view word, Mode& mode) {
  if (word == "ftz") mode.ftz = true;
  if (word == "sat") mode.sat = true;
  if (word == "wrap") mode.wrap = true;
  if (word == "relu") mode.relu = true;
  if (word == "satfinite") mode.satfinite = true;
  if (word == "NaN") mode.keeps_nan = true;
  if (word == "po") mode.plus_one = true;
  if (const auto place = place_of(word, kRoundingNames)) mode.rounding = Rounding{*place};
  if (const auto place = place_of(word, kIntegralRoundingNames)) {
    mode.rounding = Rounding{*place};
    mode.to_integral = true;
  }
  if (const auto place = place_of(word, kComparisonNames)) mode.comparison = *place;
  if (const auto place = place_of(word, kUnsignedComparisonNames)) mode.comparison = *place;
  if (const auto place = place_of(word, kVariantNames)) mode.variant = Variant{*place};
}

}  // namespace

Mode read_mode(std::span<const std::string_view> words, std::span<const ptx::Type> types) {
  Mode mode{};
  for (const std::string_view word : words) read_word(word, mode);
  if (!types.empty()) mode.first_type = types[0];
  if (types.size() > 1) mode.second_type = types[1];
  if (types.size() > 2) mode.third_type_signed = ptx::is_signed(types[2]);
  return mode;
}

}  // namespace workbook::sim::arithmetic
