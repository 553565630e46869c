// Fitting text to a terminal's columns.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "report/terminal/style.hpp"

namespace workbook {

/// In columns. Our own colour codes take none.
std::size_t display_width(std::string_view text);
std::string padded(std::string_view text, std::size_t width);
std::string repeated(std::string_view text, std::size_t times);
/// One line of at most `width` columns, ending in an ellipsis if it had to be cut.
std::string clipped(std::string_view line, std::size_t width, const Style& style);

/// One line cut into pieces of at most `width` columns. Each can be drawn by itself.
std::vector<std::string> folded(std::string_view line, std::size_t width);

/// Anyone's text as this terminal can show it: no control codes or tabs, and without Unicode,
/// ASCII for the usual symbols. In a `figure` each symbol keeps its width.
std::string displayable(std::string_view text, const Style& style, bool figure = false);

/// Joins words that `wrapped` must keep on one line. It comes out as a plain space.
constexpr std::string_view kUnbreakableSpace = "\u00a0";

struct Span {
  std::string text;
  Colour colour = Colour::plain;
};

struct Margin {
  std::string first, rest;
};

/// Whole lines, broken between words. It makes the spans displayable.
std::string wrapped(const std::vector<Span>& spans, const Style& style, const Margin& margin = {});
std::string paragraph(std::string_view text, const Style& style, std::size_t indent = 0,
                      Colour colour = Colour::plain);

/// As in "[###.......]". `all` is not 0.
std::string filled_bar(std::size_t done, std::size_t all, const Style& style);

/// As in "1 block" and "4 blocks".
std::string counted(std::uint64_t count, std::string_view noun);

}  // namespace workbook
