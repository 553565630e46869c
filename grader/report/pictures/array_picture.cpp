#include "report/pictures/array_picture.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <utility>

#include "report/terminal/layout.hpp"

namespace workbook::pictures {
namespace {

struct GlyphLook {
  std::string_view fancy, ascii;
  Colour colour;
  std::string_view meaning;
};

constexpr std::array<GlyphLook, 8> kGlyphLooks = {{
    {" ", " ", Colour::plain, ""},
    {"_", "_", Colour::faint, "padding"},
    {"▇", "#", Colour::good, "right"},
    {"·", ".", Colour::warning, "never written"},
    {"!", "!", Colour::bad, "padding changed"},
    {"x", "x", Colour::bad, "wrong"},
    {"*", "*", Colour::bad, "written twice or more"},
    {"▒", ">", Colour::bad, "past the end"},
}};

}  // namespace

std::optional<std::size_t> ArrayPicture::focus() const {
  const auto found = std::find_if(glyphs.begin(), glyphs.end(), is_trouble);
  if (found == glyphs.end()) return std::nullopt;
  return found - glyphs.begin();
}

std::string draw_glyph(Glyph glyph, std::size_t width, const Style& style) {
  const GlyphLook& look = kGlyphLooks.at(static_cast<std::size_t>(glyph));
  return style.paint(look.colour, repeated(style.glyph(look.fancy, look.ascii), width));
}

std::string draw_glyphs(const std::vector<Glyph>& glyphs, std::size_t width, const Style& style) {
  std::string line;
  for (auto run = glyphs.begin(); run != glyphs.end();) {
    const auto end = std::find_if(run, glyphs.end(), [&](Glyph glyph) { return glyph != *run; });
    line += draw_glyph(*run, width * (end - run), style);
    run = end;
  }
  return line;
}

void Ruler::label(std::size_t column, const std::string& text) {
  if (column + text.size() > line_.size()) return;
  const std::size_t from = column == 0 ? 0 : column - 1;
  if (line_.find_first_not_of(' ', from) <= column + text.size()) return;
  line_.replace(column, text.size(), text);
}

std::string labelled(const std::string& label, const std::string& content, const Style& style) {
  const std::string shown = content.substr(0, content.find_last_not_of(' ') + 1);
  if (shown.empty()) return "";
  return style.paint(Colour::faint, fmt::format("{:>{}}", label, kGutter - 2)) + "  " + shown +
         "\n";
}

std::string caption(const std::string& text, const Style& style) {
  return paragraph(text, style, 4);
}

std::uint64_t scale_to_fit(std::uint64_t count, std::uint64_t room) {
  std::uint64_t scale = 1;
  while (ceil_div(count, scale) > room) scale *= 2;
  return scale;
}

std::uint64_t window_start(std::uint64_t focus, std::uint64_t size, std::uint64_t count) {
  return std::min(focus - std::min(focus, size / 3), count - std::min(count, size));
}

std::string draw_legend(const ArrayPicture& picture, std::uint64_t strays, const Style& style) {
  std::array<std::uint64_t, kGlyphLooks.size()> counts{};
  for (const Glyph glyph : picture.glyphs) ++counts.at(static_cast<std::size_t>(glyph));
  const std::uint64_t unseen = strays - counts.back();
  std::vector<std::string> entries;
  for (std::size_t i = 1; i < counts.size(); ++i) {
    if (counts[i] == 0) continue;
    entries.push_back(fmt::format("{} {} {}", draw_glyph(static_cast<Glyph>(i), 1, style),
                                  counts[i], kGlyphLooks[i].meaning));
  }
  if (unseen > 0) entries.push_back(fmt::format("({} more outside the picture)", unseen));
  return legend_lines(entries, style);
}

std::string legend_lines(const std::vector<std::string>& entries, const Style& style) {
  std::string text;
  std::string line = " ";
  for (const std::string& entry : entries) {
    if (display_width(line + entry) + 3 > static_cast<std::size_t>(style.width)) {
      text += std::exchange(line, " ") + "\n";
    }
    line += "   " + entry;
  }
  return text + line + "\n";
}

}  // namespace workbook::pictures
