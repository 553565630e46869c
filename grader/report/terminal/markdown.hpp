// Lessons and hints, which are Markdown, as text for a terminal.
#pragma once

#include <string>
#include <string_view>

#include "course/cell.hpp"
#include "report/terminal/style.hpp"

namespace workbook {

/// Prose is wrapped to the width. A fenced block is CUDA if it says cuda, cpp or c, else a figure.
std::string render_markdown(std::string_view markdown, const Style& style, std::size_t indent = 0);

/// With the file of each picture. Throws Error when the cell has no lesson.
std::string render_lesson(const CellRef& cell, const Style& style);

}  // namespace workbook
