#include "report/terminal/table.hpp"

#include <algorithm>
#include <numeric>

#include "text/strings.hpp"

namespace workbook {
namespace {

constexpr std::size_t kColumnGap = 2;

std::vector<std::string> entry_lines(const std::vector<Span>& entry, std::size_t width,
                                     Style style) {
  style.width = static_cast<int>(width);
  return split_lines(wrapped(entry, style));
}

/// What each column takes when its entries are wrapped at `limit`.
std::vector<std::size_t> column_widths(const std::vector<TableRow>& rows, std::size_t limit,
                                       const Style& style) {
  std::vector<std::size_t> widths;
  for (const TableRow& row : rows) {
    widths.resize(std::max(widths.size(), row.size()));
    for (std::size_t column = 0; column < row.size(); ++column) {
      for (const std::string& line : entry_lines(row[column], limit, style)) {
        widths[column] = std::max(widths[column], display_width(line));
      }
    }
  }
  return widths;
}

std::size_t table_width(const std::vector<std::size_t>& widths) {
  return std::accumulate(widths.begin(), widths.end(), kColumnGap * (widths.size() - 1));
}

std::string row_text(const TableRow& row, const std::vector<std::size_t>& widths,
                     const Style& style, const std::string& margin) {
  std::vector<std::string> lines;
  std::size_t start = 0;
  for (std::size_t column = 0; column < row.size(); ++column) {
    const std::vector<std::string> entry = entry_lines(row[column], widths[column], style);
    lines.resize(std::max(lines.size(), entry.size()));
    for (std::size_t i = 0; i < entry.size(); ++i) lines[i] = padded(lines[i], start) + entry[i];
    start += widths[column] + kColumnGap;
  }
  std::string text;
  for (const std::string& line : lines) text += margin + line + "\n";
  return text;
}

}  // namespace

std::string render_table(const std::vector<TableRow>& rows, const Style& style,
                         const std::string& margin) {
  const std::size_t room = std::max<int>(1, style.width - static_cast<int>(display_width(margin)));
  std::vector<std::size_t> widths = column_widths(rows, room, style);
  if (widths.empty()) return "";
  for (std::size_t limit = room; limit > 1 && table_width(widths) > room; --limit) {
    if (limit <= *std::max_element(widths.begin(), widths.end())) {
      widths = column_widths(rows, limit - 1, style);
    }
  }
  std::vector<std::string> rules;
  rules.reserve(widths.size());
  for (const std::size_t width : widths) rules.push_back(repeated(style.glyph("─", "-"), width));
  std::string text = row_text(rows.front(), widths, style, margin);
  text += margin + style.paint(Colour::faint, join(rules, std::string(kColumnGap, ' '))) + "\n";
  for (std::size_t i = 1; i < rows.size(); ++i) text += row_text(rows[i], widths, style, margin);
  return text;
}

}  // namespace workbook
