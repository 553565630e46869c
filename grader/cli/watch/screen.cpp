#include "cli/watch/screen.hpp"

#include <fmt/core.h>
#include <sys/ioctl.h>

#include <algorithm>
#include <utility>

#include "cli/invocation.hpp"
#include "report/terminal/layout.hpp"
#include "text/strings.hpp"

namespace workbook::cli {
namespace {

constexpr int kFrameRows = 4;  // The heading, the keys, and a rule for each.

winsize window_size() {
  winsize size{};
  if (::ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) != 0 || size.ws_row == 0 || size.ws_col == 0) {
    return {.ws_row = 24, .ws_col = 80};
  }
  return size;
}

std::string rule_with(const std::string& note, std::size_t width, const Style& style) {
  const std::string label = note.empty() ? "" : " " + note + " ";
  const auto line = [&](std::size_t length) {
    return style.paint(Colour::faint, repeated(style.glyph("─", "-"), length));
  };
  return line(2) + style.paint(Colour::warning, label) +
         line(width - std::min(width, display_width(label) + 2));
}

}  // namespace

int page_rows() { return std::max(1, window_size().ws_row - kFrameRows); }

void Screen::scroll(Event::Kind direction) {
  const bool by_page = direction == Event::Kind::page_up || direction == Event::Kind::page_down;
  const bool upward = direction == Event::Kind::up || direction == Event::Kind::page_up;
  top_ += (upward ? -1 : 1) * (by_page ? std::max(1, page_rows_ - 1) : 1);
}

void Screen::draw(const Frame& frame) {
  if (!full_screen_) {
    if (std::exchange(last_page_, frame.page) == frame.page || frame.page.empty()) return;
    show(fmt::format("{}\n\n{}\n{}\n\n", frame.heading, frame.page, frame.keys));
    return;
  }
  const Style style = style_of(stdout);
  const winsize size = window_size();
  const std::size_t width = std::min<int>(size.ws_col, style.width);
  std::vector<std::string> page;
  for (const std::string& line : split_lines(frame.page)) {
    for (std::string& piece : folded(line, size.ws_col)) page.push_back(std::move(piece));
  }
  const int length = static_cast<int>(page.size());
  page_rows_ = page_rows();
  for (int row = 0; row < length && !sought_.empty(); ++row) {
    if (page[row].find(sought_) == std::string::npos) continue;
    top_ = row - page_rows_ / 2;
    sought_.clear();
  }
  top_ = std::clamp(top_, 0, std::max(0, length - page_rows_));
  const int below = std::max(0, length - top_ - page_rows_);

  const std::size_t heading_room = width - std::min(width, display_width(frame.status) + 1);
  std::vector<std::string> rows = {
      padded(clipped(frame.heading, heading_room, style), heading_room + 1) + frame.status,
      rule_with(top_ > 0 ? counted(top_, "line") + " above" : "", width, style)};
  for (int row = top_; row < top_ + page_rows_; ++row)
    rows.push_back(row < length ? page[row] : "");
  rows.push_back(rule_with(
      below > 0 ? counted(below, "more line") + ": space, or the arrow keys" : "", width, style));
  rows.push_back(frame.keys);
  std::string text;
  for (std::size_t row = 0; row < rows.size(); ++row) {
    text += fmt::format("\x1b[{};1H\x1b[2K{}", row + 1, clipped(rows[row], size.ws_col, style));
  }
  show(text);
}

}  // namespace workbook::cli
