// A table of text, fitted to a terminal's width.
#pragma once

#include <string>
#include <vector>

#include "report/terminal/layout.hpp"

namespace workbook {

using TableRow = std::vector<std::vector<Span>>;

/// The first row is the heading. When it is too wide, the widest columns are wrapped.
std::string render_table(const std::vector<TableRow>& rows, const Style& style,
                         const std::string& margin);

}  // namespace workbook
