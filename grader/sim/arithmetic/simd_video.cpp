// The video instructions on two half-words or four bytes at once.
#include <optional>

#include "sim/arithmetic/lanewise.hpp"
#include "sim/arithmetic/video.hpp"

namespace workbook::sim::arithmetic {
namespace {

/// A source's selector has this many bits for each part: its place among the parts of a and b.
constexpr u32 kPlaceBits = 3;

/// The digits of a selector such as "b3210", each below `limit`. Empty when it is not one.
std::string_view selector_digits(std::string_view selector, u32 parts, u32 limit) {
  if (!selector.starts_with(parts == 2 ? 'h' : 'b')) return {};
  selector.remove_prefix(1);
  const auto allowed = std::string_view("01234567").substr(0, limit);
  return selector.find_first_not_of(allowed) == std::string_view::npos ? selector : "";
}

std::optional<u32> read_places(std::string_view selector, u32 parts, u32 first_by_default) {
  u32 places = 0;
  const std::string_view digits = selector_digits(selector, parts, 2 * parts);
  if (!selector.empty() && digits.size() != parts) return std::nullopt;
  for (u32 i = 0; i < parts; ++i) {
    const u32 place = digits.empty() ? first_by_default + i : digits[parts - 1 - i] - '0';
    places |= place << (kPlaceBits * i);
  }
  return places;
}

std::optional<u32> read_part_mask(std::string_view selector, u32 parts) {
  if (selector.empty()) return low_bits(parts);
  u32 mask = 0;
  for (const char digit : selector_digits(selector, parts, parts)) mask |= 1U << (digit - '0');
  if (mask == 0) return std::nullopt;
  return mask;
}

template <u32 Parts>
bool read_simd_selectors(std::span<const std::string> selectors, Mode& mode) {
  const auto d = read_part_mask(selectors[0], Parts);
  const auto a = read_places(selectors[1], Parts, 0);
  const auto b = read_places(selectors[2], Parts, Parts);
  if (!d || !a || !b || !selectors[3].empty()) return false;
  mode.d_selector = *d;
  mode.a_selector = *a;
  mode.b_selector = *b;
  return true;
}

/// Halves round away from zero.
s64 part_average(s64 a, s64 b, Mode) { return (a + b + (a + b >= 0 ? 1 : 0)) >> 1; }

/// The results in the mask replace parts of `c`, or with .add are added to it.
[[gnu::noinline]] u32 on_parts(u32 parts, PartFunction function, u64 sources, u32 c, Mode mode) {
  const u32 width = 32 / parts;
  const VideoSigns signs = signs_of(mode);
  for (u32 i = 0; i < parts; ++i) {
    if ((mode.d_selector >> i & 1) == 0) continue;
    const auto part = [&](u32 places, bool is_signed) {
      const auto place = places >> (kPlaceBits * i) & low_bits(kPlaceBits);
      return extend(sources >> (width * place), width, is_signed);
    };
    s64 result = function(part(mode.a_selector, signs.a), part(mode.b_selector, signs.b), mode);
    if (mode.sat) result = static_cast<s64>(clamp_to_width(result, width, signs.d));
    const auto bits = static_cast<u32>(result);
    const auto field = static_cast<u32>(low_bits(width) << (width * i));
    c = mode.variant == Variant::add ? c + bits : (c & ~field) | (bits << (width * i) & field);
  }
  return c;
}

template <u32 Parts, PartFunction Function>
u32 simd_lane(u32 a, u32 b, u32 c, Mode mode) {
  return on_parts(Parts, Function, u64{b} << 32 | a, c, mode);
}

template <u32 Parts, PartFunction Function>
constexpr Form simd(std::string_view pattern) {
  return {pattern, "b32 b32 b32 b32", rare<simd_lane<Parts, Function>>, read_simd_selectors<Parts>};
}

constexpr Form kSimdVideoForms[] = {
    simd<2, part_sum>("vadd2.WORD.WORD.WORD{.sat|add}"),
    simd<4, part_sum>("vadd4.WORD.WORD.WORD{.sat|add}"),
    simd<2, part_difference>("vsub2.WORD.WORD.WORD{.sat|add}"),
    simd<4, part_difference>("vsub4.WORD.WORD.WORD{.sat|add}"),
    simd<2, part_average>("vavrg2.WORD.WORD.WORD{.sat|add}"),
    simd<4, part_average>("vavrg4.WORD.WORD.WORD{.sat|add}"),
    simd<2, part_distance>("vabsdiff2.WORD.WORD.WORD{.sat|add}"),
    simd<4, part_distance>("vabsdiff4.WORD.WORD.WORD{.sat|add}"),
    simd<2, part_minimum>("vmin2.WORD.WORD.WORD{.sat|add}"),
    simd<4, part_minimum>("vmin4.WORD.WORD.WORD{.sat|add}"),
    simd<2, part_maximum>("vmax2.WORD.WORD.WORD{.sat|add}"),
    simd<4, part_maximum>("vmax4.WORD.WORD.WORD{.sat|add}"),
    simd<2, part_comparison>("vset2.WORD.WORD.CMP{.add}"),
    simd<4, part_comparison>("vset4.WORD.WORD.CMP{.add}"),
};

}  // namespace

std::span<const Form> simd_video_forms() { return kSimdVideoForms; }

}  // namespace workbook::sim::arithmetic
