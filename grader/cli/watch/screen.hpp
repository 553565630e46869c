// Draws a page between a heading and a line of keys, and scrolls it when it is too long.
#pragma once

#include <string>
#include <vector>

#include "cli/watch/keyboard.hpp"

namespace workbook::cli {

struct Frame {
  std::string heading, status;  ///< They share the top line, if both fit on it.
  std::string page;
  std::string keys;  ///< Two or more spaces part them, and there the line may be broken.
};

/// How many rows of the page are in view at once, in a frame such as this.
int page_rows(const Frame& frame);

class Screen {
 public:
  /// Unless `full_screen`, each new page is printed below the last.
  explicit Screen(bool full_screen) : full_screen_(full_screen) {}

  void draw(const Frame& frame);
  void scroll(Event::Kind direction);
  void scroll_to_top() { top_ = 0; }
  /// Brings the end of the next page into view.
  void scroll_to_end() { top_ = kFarDown; }
  /// Brings the first line of the next page that holds `mark` into view.
  void scroll_to_line_with(std::string mark) { sought_ = std::move(mark); }

 private:
  static constexpr int kFarDown = 1 << 20;

  bool full_screen_;
  int top_ = 0, page_rows_ = 1;
  std::string last_page_, sought_;
};

}  // namespace workbook::cli
