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

constexpr int kRuleRows = 2;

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

std::size_t frame_width() { return std::min<int>(window_size().ws_col, style_of(stdout).width); }

std::vector<std::string> heading_rows(const Frame& frame, std::size_t width) {
  const std::size_t status = display_width(frame.status);
  if (display_width(frame.heading) + status >= width) return {frame.heading, frame.status};
  return {padded(frame.heading, width - status) + frame.status};
}

std::vector<std::string> key_rows(const Frame& frame, std::size_t width) {
  if (display_width(frame.keys) <= width) return {frame.keys};
  std::vector<std::string> rows;
  for (const std::string& piece : split(replace_all(frame.keys, "  ", "\n"), '\n')) {
    const std::string key(trim(piece));
    if (key.empty()) continue;
    if (rows.empty() || display_width(rows.back() + "  " + key) > width) {
      rows.push_back(key);
    } else {
      rows.back() += "  " + key;
    }
  }
  return rows;
}

std::string more_note(int lines, std::size_t width) {
  const std::string note = counted(lines, "more line") + ": space",
                    longer = note + ", or the arrow keys";
  return longer.size() + 4 <= width ? longer : note;
}

}  // namespace

int page_rows(const Frame& frame) {
  const std::size_t width = frame_width();
  const std::size_t taken = heading_rows(frame, width).size() + key_rows(frame, width).size();
  return std::max(1, window_size().ws_row - kRuleRows - static_cast<int>(taken));
}

void Screen::scroll(Event::Kind direction) {
  const bool by_page = direction == Event::Kind::page_up || direction == Event::Kind::page_down;
  const bool upward = direction == Event::Kind::up || direction == Event::Kind::page_up;
  top_ += (upward ? -1 : 1) * (by_page ? std::max(1, page_rows_ - 1) : 1);
}

void Screen::draw(const Frame& frame) {
  if (!full_screen_) {
    if (std::exchange(last_page_, frame.page) == frame.page || frame.page.empty()) return;
    show(fmt::format("{}\n\n{}\n{}\n\n", frame.heading, frame.page,
                     join(key_rows(frame, style_of(stdout).width), "\n")));
    return;
  }
  const Style style = style_of(stdout);
  const winsize size = window_size();
  const std::size_t width = frame_width();
  std::vector<std::string> page;
  for (const std::string& line : split_lines(frame.page)) {
    for (std::string& piece : folded(line, size.ws_col)) page.push_back(std::move(piece));
  }
  const int length = static_cast<int>(page.size());
  page_rows_ = page_rows(frame);
  for (int row = 0; row < length && !sought_.empty(); ++row) {
    if (page[row].find(sought_) == std::string::npos) continue;
    top_ = row - page_rows_ / 2;
    sought_.clear();
  }
  top_ = std::clamp(top_, 0, std::max(0, length - page_rows_));
  const int below = std::max(0, length - top_ - page_rows_);

  std::vector<std::string> rows = heading_rows(frame, width);
  rows.push_back(rule_with(top_ > 0 ? counted(top_, "line") + " above" : "", width, style));
  for (int row = top_; row < top_ + page_rows_; ++row)
    rows.push_back(row < length ? page[row] : "");
  rows.push_back(rule_with(below > 0 ? more_note(below, width) : "", width, style));
  for (std::string& row : key_rows(frame, width)) rows.push_back(std::move(row));
  std::string text;
  for (std::size_t row = 0; row < rows.size(); ++row) {
    text += fmt::format("\x1b[{};1H\x1b[2K{}", row + 1, clipped(rows[row], size.ws_col, style));
  }
  show(text);
}

}  // namespace workbook::cli
