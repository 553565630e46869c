// The pictures that a lesson refers to, in Markdown or with <img>.
#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "course/cell.hpp"

namespace workbook {

struct Lesson {
  /// An <img> of one of `pictures` is rewritten as Markdown, since readers show no HTML.
  std::string markdown;
  /// By their addresses in the lesson: the files that exist, inside the cell's folder.
  std::map<std::string, std::filesystem::path> pictures;
  /// A sentence for each other picture that is not on the web.
  std::vector<std::string> problems;
};

/// Empty when the cell has no lesson.
Lesson read_lesson(const CellRef& cell);

}  // namespace workbook
