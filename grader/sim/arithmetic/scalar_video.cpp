// The video instructions on one byte, half-word or word of each source.
//
// The driver emulates these, and for many forms an H100 does not give what the PTX manual says.
// Those are left out: merging into part of a word, scaling, and most clamps and second operations.
#include <algorithm>
#include <iterator>
#include <optional>

#include "sim/arithmetic/lanewise.hpp"
#include "sim/arithmetic/video.hpp"

namespace workbook::sim::arithmetic {
namespace {

struct WordPart {
  std::string_view selector;
  u32 start;
  u32 width;
};

/// A selector is stored as its place here.
constexpr WordPart kWordParts[] = {{"", 0, 32},   {"b0", 0, 8},  {"b1", 8, 8},  {"b2", 16, 8},
                                   {"b3", 24, 8}, {"h0", 0, 16}, {"h1", 16, 16}};

std::optional<u32> find_word_part(std::string_view selector) {
  for (u32 i = 0; i < std::size(kWordParts); ++i) {
    if (kWordParts[i].selector == selector) return i;
  }
  return std::nullopt;
}

bool read_word_parts(std::string_view a, std::string_view b, Mode& mode) {
  const auto a_part = find_word_part(a);
  const auto b_part = find_word_part(b);
  if (!a_part || !b_part) return false;
  mode.a_selector = *a_part;
  mode.b_selector = *b_part;
  return true;
}

bool read_scalar_selectors(std::span<const std::string> selectors, Mode& mode) {
  return selectors[0].empty() && (selectors.size() == 3 || selectors[3].empty()) &&
         read_word_parts(selectors[1], selectors[2], mode);
}

bool take_minus(std::string_view& selector) {
  const bool minus = selector.starts_with('-');
  if (minus) selector.remove_prefix(1);
  return minus;
}

bool read_mad_selectors(std::span<const std::string> selectors, Mode& mode) {
  std::string_view a = selectors[1];
  std::string_view b = selectors[2];
  std::string_view c = selectors[3];
  mode.negate_product = take_minus(a) != take_minus(b);
  mode.negate_c = take_minus(c);
  const int extra_ones = int{mode.negate_product} + int{mode.negate_c} + int{mode.plus_one};
  return extra_ones <= 1 && selectors[0].empty() && c.empty() && read_word_parts(a, b, mode);
}

s64 select_part(u32 word, u32 selector, bool is_signed) {
  return extend(word >> kWordParts[selector].start, kWordParts[selector].width, is_signed);
}

u32 video_shift_count(s64 count, Mode mode) {
  return mode.wrap ? count & 31 : std::min<s64>(count, 32);
}

s64 part_shifted_left(s64 a, s64 b, Mode mode) { return a << video_shift_count(b, mode); }

s64 part_shifted_right(s64 a, s64 b, Mode mode) { return a >> video_shift_count(b, mode); }

[[gnu::noinline]] u32 on_word_part(PartFunction function, u32 a, u32 b, u32 c, Mode mode) {
  const VideoSigns signs = signs_of(mode);
  s64 result = function(select_part(a, mode.a_selector, signs.a),
                        select_part(b, mode.b_selector, signs.b), mode);
  if (mode.sat) result = static_cast<s64>(clamp_to_width(result, 32, signs.d));
  const s64 third = extend(c, 32, signs.d);
  if (mode.variant == Variant::add) result += third;
  if (mode.variant == Variant::min) result = std::min(result, third);
  if (mode.variant == Variant::max) result = std::max(result, third);
  return static_cast<u32>(result);
}

template <PartFunction Function>
u32 lane_of_two(u32 a, u32 b, Mode mode) {
  return on_word_part(Function, a, b, 0, mode);
}

template <PartFunction Function>
u32 lane_of_three(u32 a, u32 b, u32 c, Mode mode) {
  return on_word_part(Function, a, b, c, mode);
}

u32 video_mad(u32 a, u32 b, u32 c, Mode mode) {
  const VideoSigns signs = signs_of(mode);
  const u32 product = static_cast<u32>(select_part(a, mode.a_selector, signs.a)) *
                      static_cast<u32>(select_part(b, mode.b_selector, signs.b));
  return (mode.negate_product ? -product : product) + (mode.negate_c ? -c : c) + u32{mode.plus_one};
}

template <PartFunction Function>
constexpr Form without_c(std::string_view pattern) {
  return {pattern, "b32 b32 b32", rare<lane_of_two<Function>>, read_scalar_selectors};
}

template <PartFunction Function>
constexpr Form with_c(std::string_view pattern) {
  return {pattern, "b32 b32 b32 b32", rare<lane_of_three<Function>>, read_scalar_selectors};
}

constexpr Form kScalarVideoForms[] = {
    without_c<part_sum>("vadd.WORD.WORD.WORD{.sat}"),
    with_c<part_sum>("vadd.WORD.WORD.WORD.add"),
    without_c<part_difference>("vsub.WORD.WORD.WORD{.sat}"),
    with_c<part_difference>("vsub.WORD.WORD.WORD.add"),
    without_c<part_distance>("vabsdiff.WORD.WORD.WORD"),
    with_c<part_distance>("vabsdiff.WORD.WORD.WORD.add"),
    without_c<part_minimum>("vmin.WORD.WORD.WORD{.sat}"),
    with_c<part_minimum>("vmin.WORD.WORD.WORD.add"),
    with_c<part_minimum>("vmin.s32.s32.s32.min|max"),
    without_c<part_maximum>("vmax.WORD.WORD.WORD{.sat}"),
    with_c<part_maximum>("vmax.WORD.WORD.WORD.add"),
    with_c<part_maximum>("vmax.s32.s32.s32.min|max"),
    without_c<part_shifted_left>("vshl.WORD.WORD.u32.clamp|wrap"),
    with_c<part_shifted_left>("vshl.WORD.WORD.u32.clamp|wrap.add"),
    without_c<part_shifted_right>("vshr.WORD.WORD.u32.clamp|wrap"),
    with_c<part_shifted_right>("vshr.WORD.WORD.u32.clamp|wrap.add"),
    without_c<part_comparison>("vset.WORD.WORD.CMP"),
    with_c<part_comparison>("vset.WORD.WORD.CMP.add"),
    {"vmad.WORD.WORD.WORD{.po}", "b32 b32 b32 b32", rare<video_mad>, read_mad_selectors},
};

}  // namespace

std::span<const Form> scalar_video_forms() { return kScalarVideoForms; }

}  // namespace workbook::sim::arithmetic
