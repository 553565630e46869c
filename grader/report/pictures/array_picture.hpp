// An array as glyphs to draw, and the parts that its pictures share.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "device/geometry.hpp"
#include "report/terminal/style.hpp"

namespace workbook::pictures {

/// Where one character stands for many elements, it shows the last of their glyphs in this order.
enum class Glyph : std::uint8_t {
  nothing,
  padding,
  right,
  never_written,
  padding_changed,
  wrong,
  written_twice,
  past_the_end,
};

inline bool is_trouble(Glyph glyph) { return glyph > Glyph::right; }

struct ArrayPicture {
  std::string name;
  Dim3 shape;                         ///< x is the length of a row.
  std::vector<Glyph> glyphs;          ///< May run on past the end of `shape`.
  std::vector<std::int64_t> writers;  ///< As in OutputMap; empty when they are not known.
  Dim3 block;

  Glyph at(std::uint64_t index) const {
    return index < glyphs.size() ? glyphs[index] : Glyph::nothing;
  }
  /// The first element in trouble, on which the zoom is set.
  std::optional<std::size_t> focus() const;
};

/// `width` columns of the glyph. Each glyph has a character of its own, so colour is never needed.
std::string draw_glyph(Glyph glyph, std::size_t width, const Style& style);
/// One column for each glyph, or `width` columns each.
std::string draw_glyphs(const std::vector<Glyph>& glyphs, std::size_t width, const Style& style);

/// A line of labels. One that would touch an earlier one, or pass the end, is left out.
class Ruler {
 public:
  explicit Ruler(std::size_t width) : line_(width, ' ') {}
  void label(std::size_t column, const std::string& text);
  std::string line() const { return line_.substr(0, line_.find_last_not_of(' ') + 1); }

 private:
  std::string line_;
};

constexpr std::size_t kGutter = 12;  ///< The indent, and the label at the left of each row.

/// A row of a picture, after its label. Nothing when `content` is empty.
std::string labelled(const std::string& label, const std::string& content, const Style& style);
std::string caption(const std::string& text, const Style& style);
std::string legend_lines(const std::vector<std::string>& entries, const Style& style);

/// The least power of two that brings `count` down to at most `room`.
std::uint64_t scale_to_fit(std::uint64_t count, std::uint64_t room);
/// Where a window of `size` starts, to hold `focus` and lie within `count`.
std::uint64_t window_start(std::uint64_t focus, std::uint64_t size, std::uint64_t count);
inline std::uint64_t ceil_div(std::uint64_t a, std::uint64_t b) { return a / b + (a % b != 0); }

std::string draw_strip(const ArrayPicture& picture, const Style& style);
std::string draw_map(const ArrayPicture& picture, const Style& style);
std::string draw_slices(const ArrayPicture& picture, const Style& style);
/// What each character that is in use means, and how many elements have it.
std::string draw_legend(const ArrayPicture& picture, std::uint64_t strays, const Style& style);

}  // namespace workbook::pictures
