// What a terminal can show: colour, Unicode and width.
#pragma once

#include <cstdio>
#include <string>
#include <string_view>

namespace workbook {

enum class Colour { plain, strong, italic, faint, good, bad, warning, accent, code };

/// The default is what a pipe gets.
struct Style {
  bool colour = false;
  bool unicode = false;
  int width = 80;

  std::string paint(Colour colour, std::string_view text) const;
  std::string_view glyph(std::string_view fancy, std::string_view ascii) const {
    return unicode ? fancy : ascii;
  }
};

/// From the stream, the locale, NO_COLOR, CLICOLOR_FORCE, TERM and COLUMNS.
Style style_of(std::FILE* stream);

}  // namespace workbook
