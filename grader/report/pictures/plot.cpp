#include "report/pictures/plot.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <utility>

#include "report/terminal/layout.hpp"

namespace workbook::pictures {
namespace {

struct MarkLook {
  std::string_view fancy, ascii;
  Ink ink;
  std::string_view meaning;
};

constexpr std::array<MarkLook, 8> kMarkLooks = {{
    {" ", " ", Ink::plain, ""},
    {"_", "_", Ink::faint, "padding"},
    {"▇", "#", Ink::good, "right"},
    {"·", ".", Ink::warning, "never written"},
    {"!", "!", Ink::bad, "padding changed"},
    {"x", "x", Ink::bad, "wrong"},
    {"*", "*", Ink::bad, "written twice or more"},
    {"▒", ">", Ink::bad, "past the end"},
}};

}  // namespace

std::optional<std::size_t> Plot::focus() const {
  const auto found = std::find_if(marks.begin(), marks.end(), is_trouble);
  if (found == marks.end()) return std::nullopt;
  return found - marks.begin();
}

std::string draw_mark(Mark mark, std::size_t width, const Style& style) {
  const MarkLook& look = kMarkLooks.at(static_cast<std::size_t>(mark));
  return style.paint(look.ink, repeated(style.glyph(look.fancy, look.ascii), width));
}

std::string draw_marks(const std::vector<Mark>& marks, std::size_t width, const Style& style) {
  std::string line;
  for (auto run = marks.begin(); run != marks.end();) {
    const auto end = std::find_if(run, marks.end(), [&](Mark mark) { return mark != *run; });
    line += draw_mark(*run, width * (end - run), style);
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
  return style.paint(Ink::faint, fmt::format("{:>{}}", label, kGutter - 2)) + "  " + shown + "\n";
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

std::string draw_legend(const Plot& plot, std::uint64_t strays, const Style& style) {
  std::array<std::uint64_t, kMarkLooks.size()> counts{};
  for (const Mark mark : plot.marks) ++counts.at(static_cast<std::size_t>(mark));
  const std::uint64_t unseen = strays - counts.back();
  std::vector<std::string> entries;
  for (std::size_t i = 1; i < counts.size(); ++i) {
    if (counts[i] == 0) continue;
    entries.push_back(fmt::format("{} {} {}", draw_mark(static_cast<Mark>(i), 1, style), counts[i],
                                  kMarkLooks[i].meaning));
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
